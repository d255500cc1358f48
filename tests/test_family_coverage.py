"""Every instruction family has a bundled test, which launches it or says why not."""

import re

import pytest

from ptxprobe.atlas import family_tests
from ptxprobe.tools.ptxas.families.catalogue import catalogue


def launches(test):
    return all(
        re.search(f"^// {line}", test, re.MULTILINE)
        for line in ("LAUNCH:", "EXPECT(-ERROR)?:", "RUN: .*%gpu-run")
    )


@pytest.mark.parametrize("family", catalogue())
def test_a_family_has_a_test(family):
    path = family_tests.path_of(family)
    assert path.is_file(), f"write {path}"
    test = path.read_text()
    assert re.search(rf"^// FOR-EACH: sm if .*ptxas-has-{family}-%{{sm}}", test, re.MULTILINE)
    assert launches(test) != bool(family_tests.reason_for_no_launch(test)), (
        "give it either a launch or a line `// Only assembled: REASON.`"
    )


def test_every_test_has_a_family():
    assert {path.stem for path in family_tests.FOLDER.glob("*.ptx")} <= set(catalogue())


def test_most_families_launch():
    assert sum(launches(path.read_text()) for path in family_tests.FOLDER.glob("*.ptx")) >= 95


def test_no_family_goes_without_a_launch_for_want_of_a_gpu():
    """The interpreter has every SM."""
    for path in family_tests.FOLDER.glob("*.ptx"):
        assert "sm_" not in (family_tests.reason_for_no_launch(path.read_text()) or ""), path


def test_a_reason_may_span_lines():
    test = "// Purpose.\n// Only assembled: it needs\n// ISA 8.0 and luck.\n// RUN: true.\n"
    assert family_tests.reason_for_no_launch(test) == "it needs ISA 8.0 and luck."
