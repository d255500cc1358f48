"""`verify --baseline`, for a change of code and of toolkit."""

import json
import shutil

import pytest

import ptxprobe
from ptxprobe.gate.assemblies import Rules, review
from ptxprobe.gate.kernels import Tolerances
from ptxprobe.verify.saved import Baseline
from support import DATA, cli, toolkit, write
from verifying import INPUTS, document, entry, module, on

PRAGMA = '.pragma "unheard_of";'
BOUND = ".maxntid 256"


def gate(before, after, **tolerances):
    """Whether it passes, and the kinds of difference. Each side maps a name to its module."""
    old, new = (
        [ptxprobe.assemble(text)._replace(file=name) for name, text in side.items()]
        for side in (before, after)
    )
    rules = Rules(Baseline(tuple(old), True), Tolerances(**tolerances))
    found = review(new, [new[0].toolkit], rules)
    return found.decision.passed, [each.kind for each in found.differences]


def spilling(live, name="k"):
    return entry(name, live=live, directives=".maxnreg 32")


@pytest.mark.parametrize(
    ("before", "after", "passes", "kinds"),
    [
        (entry(), entry(), True, []),
        (entry(), entry(body="bogus;"), False, ["no-longer-builds"]),
        (entry(body="bogus;"), entry(), True, ["now-builds"]),
        (entry(body="bogus;"), entry(body="bogus;"), True, []),
        (spilling(40), spilling(50), False, ["more-spills"]),
        (spilling(50), spilling(40), True, ["other-resources"]),
        (entry(stack=64), entry(stack=96), False, ["more-stack"]),
        (entry(directives=BOUND), entry(live=60, directives=BOUND), False, ["lower-occupancy"]),
        (entry(), entry(live=60), True, ["other-registers"]),
        (entry(), entry(body=PRAGMA), False, ["new-warning"]),
        (entry(body=PRAGMA), "\n\n" + entry(body=PRAGMA), True, []),
        (entry(body=PRAGMA), entry(body=PRAGMA * 2), False, ["new-warning"]),
        (entry(), entry(body="membar.gl;"), True, ["other-code"]),
        (entry(), entry() + entry("more"), True, ["new"]),
        (entry() + entry("more"), entry(), False, ["gone"]),
        (spilling(40, "_Z1kPi"), spilling(50, "_Z1kPf"), False, ["more-spills"]),
        (entry("_ZN3cub10CUB_200700" + "1kEv"), entry("_ZN3cub10CUB_300100" + "1kEv"), True, []),
    ],
    ids=lambda value: "" if isinstance(value, str) else str(value),
)
def test_a_change_of_code(before, after, passes, kinds):
    assert gate({"a.ptx": module(before)}, {"a.ptx": module(after)}) == (passes, kinds)


@pytest.mark.parametrize(
    ("before", "after", "name", "enough", "too_little"),
    [
        (spilling(40), spilling(50), "spills", 100, 8),
        (entry(stack=64), entry(stack=96), "stack", 32, 31),
        (entry(directives=BOUND), entry(live=60, directives=BOUND), "occupancy", 70, 10),
        (entry(), entry(live=60), "registers", 100, 0),
    ],
    ids=["spills", "stack", "occupancy", "registers"],
)
def test_a_tolerated_change_is_only_listed(before, after, name, enough, too_little):
    sides = {"a.ptx": module(before)}, {"a.ptx": module(after)}
    passes, kinds = gate(*sides, **{name: enough})
    assert passes and kinds and not gate(*sides, **{name: too_little})[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["my-1.0.whl::k.so::sm_80", "my-1.0.whl::j.ptx"], ["my-1.1.whl::k.so::sm_80", "b/j.ptx"]),
        (["cache/AAA/k.ptx", "cache/BBB/k.ptx"], ["cache/DDD/k.ptx", "cache/CCC/k.ptx"]),
        (["l.so::sm_80#1", "l.so::sm_80#2"], ["l.so::sm_80#2", "l.so::sm_80#3"]),
    ],
)
def test_a_module_with_another_name_is_found_by_its_kernels(old, new):
    before = dict(zip(old, [module(spilling(40)), module(entry("j"))], strict=True))
    after = dict(zip(new, [module(spilling(50)), module(entry("j"))], strict=True))
    assert gate(before, after) == (False, ["more-spills"])


def test_modules_with_the_same_kernel_are_told_apart_by_their_code():
    small, large = module(spilling(40)), module(spilling(50))
    before = {"A/k.ptx": small, "B/k.ptx": large}
    assert gate(before, {"C/k.ptx": large, "D/k.ptx": small}) == (True, [])


def test_save_then_gate_then_tolerate(tmp_path):
    shutil.copy(INPUTS / "spill_before.ptx", tmp_path / "k.ptx")
    for name in ("saved.json", "again.json"):  # The second comes from the cache.
        assert cli("verify", ".", *on("13.5"), "-o", name, cwd=tmp_path).returncode == 0
    saved = (tmp_path / "saved.json").read_text()
    assert saved == (tmp_path / "again.json").read_text() and "seconds" not in saved

    def gated(*options):
        return cli("verify", ".", *on("13.5"), "--baseline", "saved.json", *options, cwd=tmp_path)

    assert "PASSED" in gated().stdout
    shutil.copy(INPUTS / "spill.ptx", tmp_path / "k.ptx")
    worse = gated("--junit", "junit.xml")
    assert worse.returncode == 1 and "1 regression" in worse.stdout
    assert "crowded in k.ptx" in worse.stdout and "spill stores 0 -> 236" in worse.stdout
    assert 'failures="1"' in (tmp_path / "junit.xml").read_text()
    assert gated("--tolerance", "spills=260").returncode == 0
    for mistake in (["spill=1"], ["spills=-1"], ["spills=1", "--tolerance=spills=2"]):
        assert gated("--tolerance", *mistake).returncode == 2


def test_an_upgrade_fails_on_what_it_drops_and_excuses_what_already_failed(tmp_path):
    write(tmp_path / "volta.ptx", module(isa="6.0", target="sm_70"))
    write(tmp_path / "broken.ptx", module(entry(body="bogus;")))
    assert cli("verify", ".", *on("12.9"), "-o", "saved.json", cwd=tmp_path).returncode == 1
    same, newer = (
        document(".", *on(release), "--baseline=saved.json", cwd=tmp_path)
        for release in ("12.9", "13.0")
    )
    assert same["passed"] and not newer["passed"]
    assert [(each["kind"], each["file"]) for each in newer["changes"]] == [
        ("known-failure", "broken.ptx"),
        ("new-failure", "volta.ptx"),
    ]


def test_a_deleted_file_is_lost_coverage_and_one_that_is_not_named_is_not(tmp_path):
    for name in "ab":
        write(tmp_path / f"{name}.ptx", module(entry(name)))
    write(tmp_path / "other" / "c.txt", module(entry("c")))
    cli("verify", ".", "-o", "saved.json", cwd=tmp_path)

    def gated(path):
        return cli("verify", path, "--baseline=saved.json", cwd=tmp_path)

    for part in ("a.ptx", tmp_path / "a.ptx"):
        result = gated(part)
        assert result.returncode == 0 and "1 of its files were not named" in result.stdout
    assert "none of these modules" in gated("other/c.txt").stderr
    (tmp_path / "b.ptx").unlink()
    lost = gated("a.ptx")
    assert lost.returncode == 1 and "1 case of lost coverage" in lost.stdout


def test_a_run_with_other_options_than_its_baseline_says_so(tmp_path):
    write(tmp_path / "k.ptx", module())
    cli("verify", ".", "--block-size=128", "-o", "saved.json", cwd=tmp_path)
    text = cli("verify", ".", "--relocatable", "--baseline=saved.json", cwd=tmp_path).stdout
    assert "k.ptx: -arch=sm_80 -> -arch=sm_80 -c" in text and "occupancy 100% -> unknown" in text


def test_strict_fails_on_a_warning_that_the_baseline_has_too(tmp_path):
    arguments = ("verify", INPUTS / "wgmma_serial.ptx")
    cli(*arguments, *on("12.4"), "-o", tmp_path / "saved.json")
    # 13.5 words the advisory otherwise.
    arguments = (*arguments, *on("13.5"), "--baseline", tmp_path / "saved.json")
    assert (cli(*arguments).returncode, cli(*arguments, "--strict").returncode) == (0, 1)


def test_the_bugs_that_come_and_go_since_the_baseline(tmp_path):
    arguments = (INPUTS / "spill_before.ptx", "--ptxas")
    cli("verify", *arguments, toolkit("12.4"), "-o", tmp_path / "saved.json")
    found = document(*arguments, toolkit("12.8"), "--baseline", tmp_path / "saved.json")
    assert {"neg-max": "present", "shared-limit": "absent"}.items() <= {
        each["bug"]: each["after"] for each in found["bugs"]
    }.items()


def test_a_schema_1_file_gates_on_its_verdicts(tmp_path):
    saved = DATA / "saved" / "schema-1" / "verify.json"
    for body, status in (("", 0), ("bogus;", 1)):
        write(tmp_path / "kernels" / "poll.ptx", module(entry(body=body)))
        result = cli("verify", "kernels", *on("13.0"), "--baseline", saved, cwd=tmp_path)
        assert result.returncode == status and "schema 1" in result.stdout


def test_a_damaged_baseline_is_no_answer(tmp_path):
    saved = tmp_path / "saved.json"
    cli("verify", INPUTS / "spill.ptx", "-o", saved)
    damaged = json.loads(saved.read_text())
    damaged["results"][0]["kernels"][0]["registers"] = "many"
    saved.write_text(json.dumps(damaged))
    result = cli("verify", INPUTS / "spill.ptx", "--baseline", saved)
    assert result.returncode == 2 and "damaged" in result.stderr
