"""Where no GPU can run a test's launches, the interpreter does, with no edit to the test."""

import json

import pytest

from support import (
    BUNDLED_CONFIG,
    cli,
    lit,
    own_suite,
    posix_only,
    ptx_test,
    results,
    toolkit,
    write,
)

STORE = """
.version 7.0
.target sm_80
.address_size 64
.visible .entry store(.param .u64 out)
{
.reg .b64 d;
.reg .b32 r;
ld.param.u64 d, [out];
mov.u32 r, 1;
INSTRUCTION
st.u32 [d], r;
ret;
}
"""
ASSEMBLE = "RUN: %ptxas-auto < %s"
GUARDED = "RUN: %if gpu-sm_80 %{ %gpu-run %s < %s %}"
UNGUARDED = "RUN: %gpu-run %s < %s"
UNMODELLED = "mov.u32 r, %pm0; pmevent 1; brkpt;"
WAYS = {
    "guarded": [ASSEMBLE, GUARDED],
    "unguarded": [UNGUARDED],
    "required": ["REQUIRES: gpu", "RUN: cat %s > %t", "RUN: %gpu-run %s < %t"],
    "prepared": ["RUN: %if gpu %{ cp %s %t %}", "RUN: %if gpu %{ %gpu-run %s < %t %}"],
    "choosy": ["REQUIRES: gpu-sm_80", "UNSUPPORTED: gpu-sm_90", UNGUARDED],
    "wrapped": ["RUN: %if gpu %{ timeout 60 %gpu-run %s < %s %}"],
    "ptxas-bug": ["XFAIL: ptxas-ge-11.0 && gpu", GUARDED],
    "ptxas-bug-unguarded": ["XFAIL: ptxas-ge-11.0", UNGUARDED],
}


def launch_test(path, *directives, value=1, instruction="", launch="store<<<1, 1>>>(x)"):
    comments = ("BUFFER: x u32[1]", f"LAUNCH: {launch}", f"EXPECT: x = {value}")
    return ptx_test(path, *comments, *directives, module=STORE.replace("INSTRUCTION", instruction))


def outcomes(folder, *options):
    _, found = results(folder, "--gpu=none", *options)
    return {
        name.removesuffix(".ptx"): (each["status"], each["interpreted"], each.get("skipped", 0))
        for name, each in found.items()
    }


@posix_only
@pytest.mark.parametrize(("value", "expected"), [(1, ("PASS", 1, 0)), (2, ("FAIL", 0, 0))])
@pytest.mark.parametrize("has_own_config", [False, True])
def test_the_value_decides_however_the_launch_is_guarded(tmp_path, value, expected, has_own_config):
    for name, directives in WAYS.items():
        launch_test(tmp_path / f"{name}.ptx", *directives, value=value)
    if has_own_config:
        own_suite(tmp_path)
    assert outcomes(tmp_path) == dict.fromkeys(WAYS, expected)


@pytest.mark.parametrize(("options", "instruction"), [(["--interpret=no"], ""), ([], UNMODELLED)])
def test_a_launch_that_nothing_ran_is_skipped_and_never_passed(tmp_path, options, instruction):
    piped = "RUN: %if gpu %{ not %gpu-run %s < %s | FileCheck %s %}"
    for name, line in {"guarded": GUARDED, "piped": piped, "unguarded": UNGUARDED}.items():
        launch_test(tmp_path / f"{name}.ptx", line, value=2, instruction=instruction)
    assert outcomes(tmp_path, *options) == {
        "guarded": ("PASS", 0, 1),
        "piped": ("PASS", 0, 1),
        "unguarded": ("UNSUPPORTED", 0, 1),
    }


@pytest.mark.parametrize("options", [[], ["--interpret=no"]])
def test_a_launch_that_cannot_work_is_an_error_that_no_xfail_hides(tmp_path, options):
    launches = {
        "name": "stor<<<1, 1>>>(x)",
        "count": "store<<<1, 1>>>(x, x)",
        "syntax": "store<<<1>>>(x)",
    }
    for name, launch in launches.items():
        launch_test(tmp_path / f"{name}.ptx", "XFAIL: *", GUARDED, launch=launch)
    for name, each in results(tmp_path, "--gpu=none", *options)[1].items():
        assert each["status"] == "UNRESOLVED" and f"{name}:2:" in each["log"]


def test_an_xfail_for_the_compiler_still_applies(tmp_path):
    launch_test(tmp_path / "wrong.ptx", "XFAIL: *", GUARDED, value=2)
    launch_test(tmp_path / "mended.ptx", "XFAIL: *", GUARDED)
    launch_test(tmp_path / "later.ptx", "XFAIL: ptxas", GUARDED, "RUN: false")
    expected = {"later": ("XFAIL", 1, 0), "mended": ("XPASS", 1, 0), "wrong": ("XFAIL", 0, 0)}
    assert outcomes(tmp_path) == expected


def test_a_line_that_needs_the_gpu_for_something_else_is_left_out(tmp_path):
    launch_test(tmp_path / "a.ptx", GUARDED, "RUN: %if gpu %{ no-such-gpu-tool %}")
    assert outcomes(tmp_path) == {"a": ("PASS", 1, 0)}


def test_every_toolkit_counts_it_and_stock_lit_says_so(tmp_path):
    launch_test(tmp_path / "a.ptx", ASSEMBLE, GUARDED)
    both = ("--ptxas", toolkit("12.4"), "--ptxas", toolkit("13.0"))
    found = json.loads(cli("test", tmp_path, *both, "--gpu=none", "--format=json").stdout)[
        "results"
    ]
    assert [(each["interpreted"], each["launched"]) for each in found] == [(1, 0)] * 2
    write(tmp_path / "lit.cfg.py", BUNDLED_CONFIG)
    assert "0 kernels launched, 1 launches interpreted" in lit(tmp_path, "-Dgpu=none").stdout
    assert "1 launches skipped" in lit(tmp_path, "-Dgpu=none", "-Dinterpret=no").stdout
