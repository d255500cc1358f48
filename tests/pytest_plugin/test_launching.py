"""The fixture's `run`, on the interpreter and on the stand-in for the CUDA driver."""

import pytest

import standin
from support import kernel, toolkit

ARRAYS = f"""
import pathlib, numpy as np, pytest, ptxprobe

KERNELS = pathlib.Path({str(standin.FOLDER / "kernels.ptx")!r})
SAXPY = "LAUNCH: saxpy<<<1, 6>>>(f32 2, x, y)"

def test_arrays(ptxas):
    x, y = np.arange(6, dtype=">f4").reshape(3, 2).T, np.ones((2, 3), np.float32)
    result = ptxas.run(KERNELS, SAXPY, arrays={{"x": x, "y": y}})
    np.testing.assert_array_equal(result.arrays["y"], 2 * x + 1)
    assert result.arrays["y"].dtype == np.float32 and (y == 1).all()
    assert result.launched + result.interpreted == 1

def test_a_wrong_expectation(ptxas):
    arrays = dict.fromkeys("xy", np.ones(6, np.float32))
    result = ptxas.run(KERNELS, SAXPY + "\\nEXPECT: y = fill 4", arrays=arrays, check=False)
    assert result.verdict == "mismatch" and ":2: " in result.diagnostics

@pytest.mark.parametrize(
    "odd", [{{"y": [1.0] * 6}}, {{"y": np.ones(6, complex)}}, {{"unused": np.ones(1)}}]
)
def test_mistakes(ptxas, odd):
    with pytest.raises(ptxprobe.BadInput, match=next(iter(odd))):
        ptxas.run(KERNELS, SAXPY, arrays=dict.fromkeys("xy", np.ones(6, np.float32)) | odd)
"""


@pytest.mark.parametrize(
    ("has_gpu", "option", "counts"),
    [(False, "auto", (0, 1)), (True, "auto", (1, 0)), (True, "always", (0, 1))],
)
def test_arrays_go_in_and_come_out(pytester, monkeypatch, tmp_path, has_gpu, option, counts):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    if has_gpu:
        standin.StandIn(tmp_path).apply(monkeypatch)
    pytester.makepyfile(ARRAYS)
    result = pytester.runpytest_subprocess(f"--ptxas-interpret={option}")
    result.assert_outcomes(passed=5)
    result.stdout.fnmatch_lines(["*launched on a GPU: {}; interpreted: {}".format(*counts)])


def test_what_the_interpreter_cannot_stand_in_for_never_passes(pytester, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    pytester.makepyfile(f"""
        LAUNCH = "LAUNCH: k<<<1, 1>>>()"

        def test_interpreted(ptxas):
            assert ptxas.run({kernel()!r}, LAUNCH).interpreted == 1

        def test_switched_off(ptxas):
            ptxas.run({kernel()!r}, LAUNCH, interpret="no")

        def test_not_modelled(ptxas):
            ptxas.run({kernel(body=".reg .b32 r; vmad.u32.u32.u32 r, r, r, r;")!r}, LAUNCH)

        def test_no_such_sm(ptxas):
            ptxas.run({kernel("8.7", "sm_120")!r}, LAUNCH)

        def test_refused_by_ptxas_alone(ptxas):
            ptxas.run({kernel(body=".reg .pred p; .reg .b32 r; elect.sync r|p, -1;")!r}, LAUNCH)
    """)
    result = pytester.runpytest_subprocess("-rsf", f"--ptxas={toolkit('12.4')}")
    result.assert_outcomes(passed=1, skipped=3, failed=1)
    for reason in ("cannot stand in for a GPU", "cannot build for sm_120", "invalid on ptxas 12.4"):
        assert reason in result.stdout.str()
