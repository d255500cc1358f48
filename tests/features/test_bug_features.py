"""`ptxas-bug-*` and `ptxas-option-*` in expressions and differences."""

from dataclasses import replace

import pytest

import ptxprobe
from ptxprobe import atlas
from ptxprobe.features.difference import BugChange, difference
from ptxprobe.features.expression import deciders
from ptxprobe.features.toolchain import BUGS, Toolchain, tiers_for
from ptxprobe.tools.ptxas.listings import options_in_help
from ptxprobe.values.version import Version
from support import run, toolkit

RECORDED = {report.version.release: report for report in atlas.toolkits()}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("!a", ["a"]),
        ("a || yes", []),
        ("a && no", []),
        ("a && b", ["a", "b"]),
        ("a || !a", []),
        ("!{{[ab]}}", ["a"]),
        ("yes", []),
    ],
)
def test_an_unknown_feature_matters_only_where_it_could_change_the_value(expression, expected):
    assert deciders(expression, {"yes"}, {"a", "b"}) == expected


def test_bugs_are_probed_only_for_a_name_that_could_be_one():
    assert tiers_for(["ptxas-sm_90", "ptxas-option-verbose"]) == []
    assert tiers_for(["ptxas-bug-neg16"]) == tiers_for(["ptxas-bug-{{.*}}"]) == [BUGS]


@pytest.mark.parametrize(
    "expression", ["!ptxas-bug-neg-max", "ptxas-bug-neg-max", "!{{.*neg-max}}"]
)
def test_an_unknown_bug_is_neither_true_nor_false(expression):
    ptxas = replace(ptxprobe.probe(toolkit("13.5")), families={})
    toolchain = Toolchain(ptxas, {"nvdisasm": "none"})
    toolchain.load(BUGS)
    with pytest.raises(ptxprobe.NotFound, match=r"ptxas-bug-neg-max is unknown .* nvdisasm"):
        toolchain.check_decided(expression, toolchain.features)
    assert toolchain.holds("ptxas-bug-keyword-name || ptxas-bug-neg-max")


@pytest.mark.parametrize(
    ("name", "meant"),
    [("ptxas-bug-negmax", "ptxas-bug-neg-max"), ("ptxas-option-Ofc", "ptxas-option-Ofast-compile")],
)
def test_a_misspelt_name_is_an_error(name, meant):
    with pytest.raises(ptxprobe.UnknownFeature, match=f"did you mean {meant}"):
        Toolchain(ptxprobe.probe(toolkit("13.5")), {"nvdisasm": "none"}).holds(f"!{name}")


@pytest.mark.parametrize("release", ["11.7", "12.8", "12.9", "13.5"])
def test_each_long_option_of_help_is_a_feature(release):
    ptxas = ptxprobe.probe(toolkit(release))
    headings = [line for line in run(ptxas.path, "--help").stdout.splitlines() if line[:2] == "--"]
    expected = {f"ptxas-option-{line.split()[0][2:]}" for line in headings}
    assert {name for name in ptxas.features if name.startswith("ptxas-option-")} == expected
    assert ("ptxas-option-Ofast-compile" in expected) == (ptxas.version >= Version("12.9"))
    assert ptxas.options["gpu-name"] == "arch"


def test_an_option_in_a_description_is_none_of_its_own():
    text = "--fast <n>   (-f)\r\n    Overrides\r\n    --slow (-s).\r\n--bare\r\n"
    assert options_in_help(text) == {"bare": "", "fast": "f"}


def test_a_bug_that_goes_is_no_lost_ability():
    old = RECORDED["13.3"]
    found = difference(old, replace(old, bugs=RECORDED["13.4"].bugs))
    assert BugChange("neg-max", "present", "absent") in found.bugs
    assert "ptxas-bug-neg-max" in found.lost and not found.loses_an_ability


def test_an_unknown_bug_has_neither_come_nor_gone():
    old = RECORDED["13.3"]
    found = difference(old, replace(old, bugs={**old.bugs, "neg-max": "unknown"}))
    assert (found.lost, found.bugs) == ((), (BugChange("neg-max", "present", "unknown"),))


def test_a_report_saved_without_options_or_bugs_differs_in_neither():
    new = RECORDED["13.3"]
    for pair in [(replace(new, options=None, bugs=None), new), (new, replace(new, options=None))]:
        assert difference(*pair)[2:] == ((), (), ())


@pytest.mark.parametrize(
    ("name", "affected", "fixed"),
    [
        ("neg-max", None, "13.4"),
        ("neg-max", "12.6.20", "13.4"),
        ("neg-max", "99.0.1", None),
        ("null-half-atomic", "12.4.131", "12.8"),
        ("not-in-the-atlas", "12.4.131", None),
    ],
)
def test_the_first_release_without_a_bug(name, affected, fixed):
    assert atlas.first_release_without(name, affected and Version(affected)) == fixed
