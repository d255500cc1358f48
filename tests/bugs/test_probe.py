"""Canaries on real toolkits, and on wrappers for what no release shows."""

import subprocess

import pytest

import ptxprobe
from ptxprobe import atlas
from ptxprobe.bugs import canaries, catalogue
from ptxprobe.bugs.canaries import diagnose
from ptxprobe.bugs.catalogue import known_bugs
from ptxprobe.bugs.diagnosis import MISHAP, NO_NVDISASM
from ptxprobe.bugs.probe import all_with_bugs, examine, with_bugs
from ptxprobe.errors import BrokenTool
from ptxprobe.tools.registry import probe_companion
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.spans import spans
from support import posix_only, script, toolkit

# Read from each release's machine code or messages, apart from the canaries' patterns.
RANGES = {
    "abs-clamp": "12.5",
    "abs16": "11.7-13.2",
    "bulk-store-to-variable": "12.8-13.5",
    "constant-division": "11.7-13.5",
    "copy-policy": "11.8-13.3",
    "fabric-get-to-variable": "13.3",
    "keyword-name": "11.7-13.5",
    "mixed-cta-group": "12.8-12.9",
    "neg-max": "12.6-13.3",
    "neg16": "11.7-13.2",
    "non-ascii-comment": "12.8-13.0",
    "non-ascii-file": "12.3-12.6",
    "null-half-atomic": "12.1-12.6, 13.1-13.5",
    "packed-add": "12.0-13.0",
    "packed-max": "12.0-12.2",
    "rotate-signed": "11.7-13.2",
    "rotate-sub": "11.7-13.2",
    "shared-limit": "12.4-12.6",
    "stmatrix-at-zero": "13.1-13.5",
    "sub-sat": "11.7-12.9",
    "tensor-map-stride": "12.3-12.4",
    "unused-mbarrier-wait": "12.0-12.2",
}


def diagnosis(ptxas, name, nvdisasm=None, **changes):
    bug = known_bugs()[name]._replace(**changes)
    [[found]] = diagnose(
        [ptxprobe.probe(ptxas)], [bug], probe_companion("nvdisasm", None, nvdisasm)
    )
    return found


def on_canaries(folder, action, release="12.9"):
    """A ptxas that runs `action` for a canary, and is the real one for every other question."""
    body = f'case "$*" in *canary.cubin*) {action};; esac\nexec "$REAL" "$@"'
    return script(folder / "ptxas", body, toolkit(release))


def test_each_bug_is_on_its_releases_and_absent_from_all_others():
    releases = [release for release in atlas.releases() if release.parts <= (13, 5)]
    reports = all_with_bugs([ptxprobe.probe(toolkit(release)) for release in releases])
    assert not any(report.unknown_features for report in reports)
    for name, expected in RANGES.items():
        having = [each.version.release for each in reports if f"ptxas-bug-{name}" in each.features]
        assert spans(having, releases) == expected, name
        assert [each for each in atlas.releases_with_bug(name) if each in releases] == having


@posix_only
@pytest.mark.parametrize(("real", "claimed"), [("12.9", "13.5.1"), ("13.5", "12.9.1")])
def test_the_version_has_no_say(tmp_path, real, claimed):
    body = f'[ "$1" = --version ] && {{ echo V{claimed}; exit 0; }}\nexec "$REAL" "$@"'
    found = diagnosis(script(tmp_path / "ptxas", body, toolkit(real)), "neg-max")
    assert (found.toolkit, found.status) == (claimed, "present" if real == "12.9" else "absent")


@posix_only
def test_a_wrapper_that_changes_only_the_code_is_probed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "known_bugs", lambda: {"neg-max": known_bugs()["neg-max"]})
    wrapper = script(tmp_path / "ptxas", 'exec "$REAL" "$@" $LEVEL', toolkit("12.9"))
    assert with_bugs(ptxprobe.probe(wrapper)).bugs == {"neg-max": "present"}
    monkeypatch.setenv("LEVEL", "-O0")
    assert with_bugs(ptxprobe.probe(wrapper)).bugs == {"neg-max": "absent"}


def test_code_of_neither_form_is_unknown():
    module = known_bugs()["neg-max"].module.replace(b"max.s32", b"xor.b32")
    found = diagnosis(toolkit("12.9"), "neg-max", module=module)
    assert (found.status, found.obstacle) == ("unknown", "")
    assert "neither the bad nor the good form" in found.reason
    assert isinstance(found.as_error(), BrokenTool)


def test_a_bug_on_any_of_its_builds_is_present():
    builds = (("-arch=sm_90", "-O0"), ("-arch=sm_90",))
    assert diagnosis(toolkit("12.9"), "neg-max", builds=builds).status == "present"


def test_a_canary_that_a_toolkit_cannot_take_is_absent():
    found = diagnosis(toolkit("11.8"), "packed-add")
    assert (found.status, found.reason) == ("absent", "this ptxas has no PTX ISA 8.0")


def test_where_an_sm_is_dropped_the_next_stands_in():
    module = known_bugs()["keyword-name"].module.replace(b".target sm_80", b".target sm_70")
    found = diagnosis(toolkit("13.0"), "keyword-name", module=module, builds=(("-arch=sm_70",),))
    assert (found.status, found.reason) == ("present", "ptxas refuses the canary for sm_75")


def test_without_nvdisasm_only_the_miscompiles_are_unknown():
    [found] = examine([ptxprobe.probe(toolkit("13.5"))], "none")
    unknown = {each.bug for each in found if each.obstacle == NO_NVDISASM}
    assert unknown == {each.bug for each in found if each.status == "unknown"}
    assert unknown == {bug.name for bug in known_bugs().values() if bug.symptom == "miscompile"}
    assert with_bugs(ptxprobe.probe(toolkit("13.5"))).unknown_features == set()


@posix_only
@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("constant-division", "kill -KILL $$"),
        ("constant-division", "echo 'ptxas fatal : Memory allocation failure'; exit 255"),
        ("constant-division", "exec sleep 60"),
        ("keyword-name", "echo 'ptxas fatal : Output file could not be opened'; exit 255"),
        ("shared-limit", "exit 255"),
    ],
)
def test_the_machines_trouble_is_neither_a_bug_nor_its_absence(tmp_path, monkeypatch, name, action):
    ptxas = on_canaries(tmp_path, action)
    if "sleep" in action:
        report = ptxprobe.probe(ptxas)
        monkeypatch.setattr(ptxprobe, "probe", lambda _: report)
        probe_companion("nvdisasm", None)
        monkeypatch.setenv("PTXPROBE_TIMEOUT", "0.5")
    found = diagnosis(ptxas, name)
    assert (found.status, found.obstacle) == ("unknown", MISHAP)


@posix_only
def test_a_crash_on_a_miscompiles_canary_is_unknown(tmp_path):
    found = diagnosis(on_canaries(tmp_path, "kill -SEGV $$"), "neg-max")
    assert found.status == "unknown" and "SIGSEGV" in found.reason


@posix_only
def test_a_ptxas_that_writes_no_cubin_is_broken(tmp_path):
    with pytest.raises(BrokenTool, match="wrote no cubin"):
        diagnosis(on_canaries(tmp_path, "exit 0"), "constant-division")


def test_a_second_probe_starts_nothing_until_a_canary_changes(monkeypatch):
    ptxas = ptxprobe.probe(toolkit("12.9"))
    first = with_bugs(ptxas)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert with_bugs(ptxas) == first
    monkeypatch.setattr(catalogue, "digest", lambda: "edited")
    with pytest.raises(TypeError, match="not callable"):
        with_bugs(ptxas)


def test_a_timeout_is_not_remembered(fresh_home, monkeypatch):
    only = {"constant-division": known_bugs()["constant-division"]}
    monkeypatch.setattr(catalogue, "known_bugs", lambda: only)
    ptxas = ptxprobe.probe(toolkit("12.9"))
    with monkeypatch.context() as patch:
        patch.setattr(canaries, "run", lambda job: Outcome(-9, timed_out=True))
        assert with_bugs(ptxas, "none").bugs == {"constant-division": "unknown"}
    assert with_bugs(ptxas, "none").bugs == {"constant-division": "present"}
