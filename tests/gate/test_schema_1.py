"""Results that 0.1.1 saved still open, merge and gate."""

import json
import shutil

import pytest

from ptxprobe.matrix import results_json
from support import DATA, cli, toolkit

SAVED = DATA / "saved" / "schema-1"


def gate(folder, baseline, release):
    return cli("test", DATA / "gate" / folder, "--ptxas", toolkit(release), "--baseline", baseline)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["results", "rejection", "wrapped", "shard-1", "glob-by-entries"])
def test_every_field_survives_the_migration(name):
    old = json.loads((SAVED / f"{name}.json").read_text())
    new = json.loads(results_json.dump(results_json.load(str(SAVED / f"{name}.json"))))
    assert (old.pop("schema"), new["schema"]) == (1, 2)
    for field in ("results", "toolkits"):
        for before, after in zip(old.pop(field), new[field], strict=True):
            assert before.items() <= after.items()
    assert old.items() <= new.items()


@pytest.mark.parametrize(
    ("folder", "name", "loss"),
    [
        ("rejection", "rejection", "rejection/reject.ptx on 13.0.88: rejected 1 -> 0"),
        ("glob", "glob-by-entries", "glob/arch/volta.ptx on 13.0.88: assembled 1 -> 0"),
    ],
)
def test_it_gates_on_its_counts_and_says_so(folder, name, loss):
    same = gate(folder, SAVED / f"{name}.json", "12.9")
    assert same.returncode == 0 and "only their counts are compared" in same.stdout
    upgraded = gate(folder, SAVED / f"{name}.json", "13.0")
    assert upgraded.returncode == 1 and loss in upgraded.stdout


def test_old_shards_merge_with_each_other_and_with_new_ones(tmp_path):
    shutil.copy(SAVED / "shard-1.json", "1.json")
    shard = ("--num-shards=2", "--run-shard=2", "--output=2.json")
    assert cli("test", DATA / "gate" / "glob", "--ptxas", toolkit("12.9"), *shard).returncode == 0
    for second in (SAVED / "shard-2.json", "2.json"):
        merged = cli("merge", "1.json", second, "--output=whole.json")
        assert merged.returncode == 0 and "2 modules assembled" in merged.stdout
        assert "lost ptxas-sm_70" in gate("glob", "whole.json", "13.0").stdout
