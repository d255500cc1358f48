"""Every ptxas that a test starts is the chosen one, and is counted, whoever starts it."""

import os

import pytest

from compilers import llvm_program
from support import DATA, lit, own_suite, posix_only, ptx_test, results, script, toolkit

pytestmark = posix_only

STARTERS = {
    "by-name": "ptxas",
    "timeout": "timeout 60 ptxas",
    "env": "env A=b ptxas",
    "script": "sh %S/Inputs/start.sh",
    "substitution": "timeout 60 %ptxas",
}


@pytest.fixture
def stray(monkeypatch):
    """Another ptxas, first on PATH."""
    folder = os.path.dirname(toolkit("13.0"))
    monkeypatch.setenv("PATH", os.pathsep.join([folder, os.environ["PATH"]]))
    return toolkit("13.0")


def write_tests(folder, starters):
    script(folder / "Inputs" / "start.sh", 'ptxas "$@"')
    for name, starter in starters.items():
        lines = (f"{starter} --version | grep 'release 11.8'", f"{starter} -arch=sm_80 %s -o %t")
        ptx_test(folder / f"{name}.ptx", *(f"RUN: {line}" for line in lines))


@pytest.mark.parametrize("test_format", [None, "lit.formats.ShTest(True)", "Own()"])
def test_under_ptxprobe_test(tmp_path, stray, test_format):
    starters = STARTERS | ({} if test_format == "Own()" else {"by-path": f"timeout 9 {stray}"})
    write_tests(tmp_path, starters)
    if test_format:
        own_suite(tmp_path, test_format)
    _, found = results(tmp_path, "--ptxas", toolkit("11.8"))
    counts = {name: (each["status"], each["assembled"]) for name, each in found.items()}
    assert counts == {f"{name}.ptx": ("PASS", 1) for name in starters}


def test_under_stock_lit(tmp_path, stray):
    write_tests(own_suite(tmp_path), STARTERS)
    done = lit("-v", tmp_path, f"-Dptxas={toolkit('11.8')}")
    assert done.returncode == 0, done.stdout


def test_a_wrapper_that_looks_for_ptxas_on_path_does_not_find_itself(tmp_path, stray):
    wrapper = script(tmp_path / "bin" / "my-ptxas", 'exec ptxas "$@"')
    suite = own_suite(tmp_path / "suite")
    ptx_test(suite / "a.ptx", "RUN: timeout 60 ptxas -arch=sm_80 %s -o %t", "RUN: %ptxas-auto < %s")
    assert results(suite, "--ptxas", wrapper)[1]["a.ptx"]["assembled"] == 2
    assert lit(suite, f"-Dptxas={wrapper}").returncode == 0


@pytest.mark.parametrize(
    ("test", "tool", "release", "expected"),
    [
        ("sm100.mlir", "mlir", "11.8", ("FAIL", 0)),
        ("sm100.mlir", "mlir", "12.8", ("PASS", 1)),
        ("volta.cu", "clang", "12.8", ("PASS", 1)),
    ],
)
def test_compilers_that_assemble(stray, test, tool, release, expected):
    program = llvm_program("mlir-opt" if tool == "mlir" else tool)
    path = DATA / "runner" / "compilers" / test
    [found] = results(path, "--ptxas", toolkit(release), f"--{tool}={program}")[1].values()
    assert (found["status"], found["assembled"]) == expected
