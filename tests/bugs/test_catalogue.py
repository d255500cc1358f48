"""The files of test-suites/known-bugs."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ptxprobe.bugs.catalogue import MISCOMPILE, known_bugs, parse_bug
from ptxprobe.errors import BadInput

NEG_MAX = known_bugs()["neg-max"]


@pytest.mark.parametrize("bug", known_bugs().values(), ids=lambda bug: bug.name)
def test_a_canary_is_a_test_that_its_own_feature_guards(bug):
    text = bug.module.decode()
    assert set(re.findall(r"ptxas-bug-([a-z0-9-]+)", text)) == {bug.name}
    assert "// RUN:" in text
    assert len(bug.summary) < 100


def test_each_miscompile_has_a_launch_unless_it_may_fault():
    miscompiles = [bug for bug in known_bugs().values() if bug.symptom == MISCOMPILE]
    assert [bug.name for bug in miscompiles if b"LAUNCH:" not in bug.module] == ["copy-policy"]


def test_a_checkout_with_crlf_reads_the_same():
    crlf = parse_bug("neg-max", NEG_MAX.module.replace(b"\n", b"\r\n"))
    assert crlf._replace(module=NEG_MAX.module) == NEG_MAX
    assert (crlf.builds, crlf.evidence) == ((("-arch=sm_90",),), "hardware")


@pytest.mark.parametrize(
    ("old", "new", "need"),
    [
        ("loses its negation.", "loses", "a first line"),
        ("SYMPTOM: miscompile", "SYMPTOM: slow", "a SYMPTOM line"),
        ("SMS:", "On", "a SMS line"),
        ("CANARY: -arch=sm_90", "CANARY: -O3", "-arch=SM"),
        ("// BAD:", "//", "a BAD line"),
        ("// GOOD:", "//", "a GOOD line"),
        ("EVIDENCE: hardware", "EVIDENCE: hearsay", "EVIDENCE"),
    ],
)
def test_an_incomplete_canary_is_named_with_what_it_lacks(old, new, need):
    with pytest.raises(BadInput, match=rf"neg-max\.ptx needs .*{need}"):
        parse_bug("neg-max", NEG_MAX.module.replace(old.encode(), new.encode()))


@given(st.integers(0, 800), st.integers(0, 40), st.binary(max_size=8))
def test_any_edit_gives_a_usable_bug_or_a_refusal(at, removed, added):
    try:
        bug = parse_bug("edited", NEG_MAX.module[:at] + added + NEG_MAX.module[at + removed :])
    except BadInput as error:
        assert "edited.ptx needs" in str(error)
    else:
        assert bug.summary and all(build[0].startswith("-arch=sm_") for build in bug.builds)
