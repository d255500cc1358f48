"""`.ci/check_launch_mutants.py` passes a launch that bites, and can fail."""

import runpy
import shutil

import pytest

import support
from ptxprobe.atlas import family_tests

SCRIPT = support.ROOT / ".ci" / "check_launch_mutants.py"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Checks one family, with a table of its own and the test's text replaced as asked."""
    ptxas = support.toolkit("13")
    monkeypatch.setattr("ptxprobe.toolkits.find.installed", lambda: {0: ptxas})
    folder = shutil.copytree(family_tests.FOLDER, tmp_path / "families")
    monkeypatch.setattr(family_tests, "FOLDER", folder)

    def run(family, table="", replacements=()):
        path = family_tests.path_of(family)
        for old, new in replacements:
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new))
        (tmp_path / "table.toml").write_text(table)
        status = runpy.run_path(str(SCRIPT))["main"]([family], tmp_path / "table.toml")
        return status, capsys.readouterr().out

    return run


def test_a_launch_that_bites_passes(check):
    status, output = check("vote-legacy")
    assert (status, output.partition(";")[0]) == (0, "launches notice 1 of 1 mutants of 1 tests")


def test_values_that_do_not_tell_signs_apart_are_named(check):
    status, output = check("atom-scope", "", [("0x7fffff80", "0"), ("0x8000007f", "255")])
    assert status == 1
    assert "survives: atom.gpu.global.max.u32 as atom.gpu.global.max.s32\n" in output
    assert output.count("survives") == 1


def test_a_survivor_needs_an_excuse(check):
    status, output = check("tcgen05-fence", "about.tcgen05-fence = 'tcgen05.fence::after'")
    assert status == 1
    assert "survives: tcgen05.fence::after_thread_sync dropped" in output
    table = "about.tcgen05-fence = 'tcgen05.fence'\nunnoticed.tcgen05-fence.'.*' = 'Why.'"
    assert check("tcgen05-fence", table)[0] == 0


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("unnoticed.tanh.'.* dropped' = 'Why.'", "noticed, though the table excuses it"),
        ("unnoticed.tanh.'cos.*' = 'Why.'", "no mutant that matches the excuse `cos.*`"),
        ("unnoticed.gone.'.*' = 'Why.'", "gone: is no test with a launch"),
        ("about.nanosleep = 'nanosleep'", "nanosleep: is no test with a launch"),
        ("about.tanh = 'cos'", "has no mutant that ptxas accepts"),
        ("edits.tanh.cos = 'sin'", "the edit of `cos` does not apply"),
        ("edits.tanh.'tanh.approx' = 'tanh.exact'", "or ptxas rejects it"),
        ("edits.tanh.'%tid.x' = '%smid'", "no answer for %tid.x as %smid"),
    ],
)
def test_an_entry_that_is_out_of_date_is_named(check, table, problem):
    status, output = check("tanh", table)
    assert status == 1
    assert problem in output


def test_a_test_that_fails_anyway_proves_nothing(check):
    status, output = check("vote-legacy", "", [("fill 0x1f", "fill 0x3f")])
    assert status == 1
    assert "vote-legacy: fails as it is" in output
