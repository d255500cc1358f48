"""What a released ptxprobe saved opens whole, and damage to it is refused.

The files in data/saved were written by the release that brought each schema. Never rewrite them.
"""

import copy
import json
import random

import pytest

from ptxprobe import cli as command_line
from ptxprobe import documents
from ptxprobe.matrix import results_json
from ptxprobe.values import report_json
from support import DATA, ROOT, cli, toolkit

SAVED = {
    name: sorted((DATA / "saved").glob(f"*/{name}")) for name in ("report.json", "results.json")
}
DAMAGE = [
    None,
    True,
    -1,
    7,
    1e400,
    "",
    "x",
    "12",
    "999999999.1",
    [],
    {},
    [1],
    [[]],
    ["x"],
    {"a": 1},
]


@pytest.mark.parametrize(("kind", "name"), [("report", "report.json"), ("test", "results.json")])
def test_the_present_schema_has_its_file(kind, name):
    assert SAVED[name][-1].parent.name == f"schema-{documents.schema_of(kind)}"


@pytest.mark.parametrize("path", SAVED["report.json"], ids=lambda path: path.parent.name)
def test_a_saved_report_opens_whole(path):
    saved, report = (
        json.loads(path.read_text()),
        documents.load(path, "report", report_json.from_json),
    )
    again = json.loads(json.dumps(report_json.to_json(report)))
    assert again == {
        name: saved[name] for name in saved.keys() - {"schema", "kind", "features", "tools"}
    }
    assert "no difference" in cli("diff", path, toolkit(report.version)).stdout


def test_saved_results_open_whole():
    path = SAVED["results.json"][-1]
    assert json.loads(results_json.dump(results_json.load(path))) == json.loads(path.read_text())


@pytest.mark.parametrize("path", SAVED["results.json"], ids=lambda path: path.parent.name)
def test_saved_results_still_gate(path):
    gate = ("test", ROOT / "examples" / "tests", "--gpu=none", "--baseline", path)
    assert cli(*gate, "--ptxas", toolkit("12.9")).returncode == 0
    assert "lost ptxas-sm_70" in cli(*gate, "--ptxas", toolkit("13.0")).stdout


@pytest.mark.parametrize(
    ("command", "name", "change", "cause"),
    [
        (["diff", "13"], "report.json", {"isas": []}, "no SM or no ISA"),
        (["diff", "13"], "report.json", {"toolkit": "12"}, "not a version"),
        (["diff", "13"], "report.json", {"toolkit": "999999999.1"}, "not a version"),
        (["merge"], "results.json", {"selection": {"shard": [3, 2]}}, "no shard 3 of 2"),
        (["merge"], "results.json", {"selection": {"shard": [1, 1e400]}}, "infinity"),
    ],
)
def test_values_that_no_release_writes_are_named(command, name, change, cause, tmp_path):
    path = tmp_path / name
    path.write_text(json.dumps(json.loads(SAVED[name][-1].read_text()) | change))
    result = cli(*command, path)
    assert result.returncode == 2 and cause in result.stderr


def damaged(document, rng):
    holder = document = copy.deepcopy(document)
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.7):
            break
        holder = holder[key]
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(DAMAGE)
    return document


@pytest.mark.parametrize("name", ["report.json", "results.json"])
def test_any_damage_ends_in_a_status_and_not_a_traceback(name, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command_line, "_prepare_process", lambda: None)
    sound, broken, rng = str(SAVED[name][-1]), tmp_path / name, random.Random(1)
    document, statuses = json.loads(SAVED[name][-1].read_text()), set()
    pages = [f"--{kind}={tmp_path / kind}" for kind in ("html", "junit", "markdown", "output")]
    for _ in range(100):
        broken.write_text(json.dumps(damaged(document, rng)))
        for first, second in ((str(broken), sound), (sound, str(broken))):
            gate = ["merge", first, "--baseline", second, *pages]
            status = command_line.main(["diff", first, second] if name == "report.json" else gate)
            assert (status == 2) == ("ptxprobe: error: " in capsys.readouterr().err)
            statuses.add(status)
    assert {0, 2} <= statuses
