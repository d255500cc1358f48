"""The lit guards that `verify` suggests."""

import re
from pathlib import Path

import pytest

import ptxprobe
from ptxprobe.features.expression import holds
from support import DATA, cli, toolkit, write
from verifying import INPUTS, RELEASES, module, on, verify

SOME = ("11.8", "12.0", "12.4", "12.9", "13.0")


def admitted(guard):
    return [each for each in RELEASES if holds(guard, ptxprobe.probe(toolkit(each)).features)]


@pytest.mark.parametrize("options", [[], ["--relocatable", "--retarget"]], ids=["whole", "c"])
def test_a_guard_holds_just_where_the_module_built(options):
    _, found = verify(INPUTS, DATA / "ptx", *on(*SOME), *options)
    for each in (each for each in found if each["guard"]):
        has_built = each["verdict"] in ("ok", "warning")
        assert holds(each["guard"], ptxprobe.probe(each["toolkit"]).features) == has_built, each
    guards = {Path(each["file"]).stem: each["guard"] for each in found}
    assert "ptxas-ptr32" in guards["old32"] and guards["debug_label_isa63"] is None
    assert sum(map(bool, guards.values())) >= 19


def test_a_guard_excludes_a_crash_and_the_releases_that_nothing_has_cleared():
    path = INPUTS / "crash_in_library.ptx"
    exact, sparse = (
        admitted(verify(path, *on(*releases))[1][0]["guard"])
        for releases in (("12.0", "12.2", "12.3"), ("12.1", "12.5"))
    )
    assert (exact[0], sparse[0], exact[-1]) == ("12.3", "12.5", "13.5")
    assert "12.1" in admitted(verify(path, *on("12.1", "12.5"), "-X=-O0")[1][0]["guard"])


def test_a_guard_follows_the_flags():
    _, found = verify("-", *on("11.7", "13.5"), "-X=-Ofc=max", stdin=module(isa="7.8"))
    assert [each["verdict"] for each in found] == ["too-old", "ok"]
    assert "11.8" not in admitted(found[0]["guard"])


def test_no_guard_is_given_for_a_module_that_was_changed():
    _, found = verify(INPUTS / "dumped_isa88.ptx", *on("12.4", "13.5"), "--isa=auto")
    assert [each["guard"] for each in found] == [None, None]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("crash_in_library", []),
        ("smem_spilling", []),
        ("libdevice_missing", ["--relocatable", "-X=-O1"]),
        ("old32", []),
    ],
)
def test_the_suggested_line_passes_as_a_test(name, options, tmp_path):
    path = INPUTS / f"{name}.ptx"
    text = cli("verify", path, *on(*SOME), *options, "--guards").stdout
    line = re.search(r"guard: (%if .*)", text)[1].replace("...", "cat %s")
    write(tmp_path / "suite" / "a.ptx", f"// RUN: {line}\n{path.read_text()}")
    toolkits = on(*SOME)[:-1]
    done = cli("test", tmp_path / "suite", *toolkits, "--allow-empty-runs")
    assert done.returncode == 0 and re.search(r"\b[1-5] modules? assembled", done.stdout)
    assert f"{name}.ptx: " in text and "guard" not in cli("verify", path, *on("12.0")).stdout
