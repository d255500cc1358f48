"""The tests in data/fixes, really run before and after `--fix`, on old and new toolkits."""

import json
import os
import shutil

import pytest

import support

RELEASES = ("11.7", "11.8", "12.0", "12.4", "12.9", "13.0")
FIXES = support.DATA / "fixes"


def run_all(folder):
    """(file, release) -> its record."""
    llvm = os.environ.get("PTXPROBE_TEST_LLVM") or support.missing("needs PTXPROBE_TEST_LLVM")
    options = [f"--ptxas={support.toolkit(release)}" for release in RELEASES]
    options += [f"--llc={llvm}/llc", f"--filecheck={llvm}/FileCheck", "--format=json"]
    records = json.loads(support.cli("test", folder, *options).stdout)["results"]
    return {(r["test"].rpartition("/")[2], r["toolkit"].rpartition(".")[0]): r for r in records}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A mended copy."""
    folder = shutil.copytree(FIXES, tmp_path_factory.mktemp("lint") / "fixes")
    assert support.cli("lint", folder, "--fix").returncode == 0
    return folder


@pytest.fixture(scope="module")
def before():
    return run_all(FIXES)


@pytest.fixture(scope="module")
def after(folder):
    return run_all(folder)


def passing(results, name):
    return [release for release in RELEASES if results[name, release]["status"] == "PASS"]


def assembling(results, name):
    return [release for release in passing(results, name) if results[name, release]["assembled"]]


@pytest.mark.parametrize("name", sorted(os.listdir(FIXES)))
def test_nothing_that_passed_fails_and_nothing_that_assembled_stops(name, before, after):
    assert set(passing(before, name)) <= set(passing(after, name))
    assert set(assembling(before, name)) <= set(assembling(after, name))


def test_an_impossible_check_beside_ptxas_still_fails_everywhere(after):
    assert passing(after, "one_line.ll") == []


def test_a_file_that_tee_writes_is_still_there_where_ptxas_is_left_out(before, after):
    assert "12.4" not in passing(before, "tee.ll")
    assert passing(after, "tee.ll") == list(RELEASES)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("floor.ll", "11.8"),
        ("flag.ll", "12.9"),
        ("fast_compile.ll", "12.9"),
        ("wrapped.ll", "12.9"),
        ("isa_below_sm.ll", "11.8"),
        ("old_sm.ll", "11.7"),
        ("columns.ll", "11.7"),
    ],
)
def test_a_mended_line_assembles_from_its_floor_on(name, first, after):
    assert passing(after, name) == list(RELEASES)
    assert assembling(after, name) == list(RELEASES[RELEASES.index(first) :])


def test_a_release_that_crashes_stays_excluded(folder, after):
    name = "excluded_release.ptx"
    assert (folder / name).read_bytes() == (FIXES / name).read_bytes()
    assert "12.0" in set(passing(after, name)) - set(assembling(after, name))


def test_the_backslashes_still_line_up(folder):
    old, new = ((each / "columns.ll").read_text().splitlines() for each in (FIXES, folder))
    assert old != new
    assert [line.find("\\") for line in new] == [line.find("\\") for line in old]


@pytest.mark.parametrize(
    ("name", "rule"),
    [("wrapped.ll", "too-weak"), ("isa_below_sm.ll", "low-isa"), ("fast_compile.ll", "too-weak")],
)
def test_an_error_names_just_the_toolkits_that_really_fail(name, rule, before):
    [finding] = json.loads(support.cli("lint", FIXES / name, "--format=json").stdout)["findings"]
    named = {toolkit.rpartition(".")[0] for toolkit in finding["toolkits"]}
    failing = set(RELEASES) - set(passing(before, name))
    assert (finding["rule"], finding["severity"]) == (rule, "error")
    assert failing == (named & set(RELEASES) if rule == "too-weak" else set(RELEASES) - {"11.7"})
