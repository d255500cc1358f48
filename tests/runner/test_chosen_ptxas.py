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


def test_a_full_path_is_replaced_wherever_the_test_or_its_suite_puts_it(tmp_path):
    plain, spaced, accented = (
        script(tmp_path / folder / "ptxas", "exit 1") for folder in ("cuda", "my cuda", "josé")
    )
    clang = script(tmp_path / "bin" / "clang", 'named="${1#*=}"; shift; exec "$named" "$@"')
    start = "sh %S/Inputs/start.sh"
    starters = {
        "accented": accented,
        "spaced": f"timeout 60 '{spaced}'",
        "env": f"env NAMED={plain} {start}",
        "export": f"export NAMED={plain} && {start}",
        "config": start,
        "path": f"env PATH={plain.parent}:/usr/bin:/bin timeout 60 ptxas",
        "path-in-a-shell": f"sh -c 'PATH={plain.parent}:$PATH; ptxas \"$@\"' sh",
        "option": f"{clang} --ptxas-path={plain}",
    }
    suite = own_suite(tmp_path / "suite", more=f"config.environment['NAMED'] = '{spaced}'")
    script(suite / "Inputs" / "start.sh", '"$NAMED" "$@"')
    for name, starter in starters.items():
        ptx_test(suite / f"{name}.ptx", f"RUN: {starter} -arch=sm_80 %s -o %t")
    script(suite / "Inputs" / "ptxas", "exit 0")
    ptx_test(suite / "fake.ptx", f"RUN: env PATH=%S/Inputs:{plain.parent} /bin/sh -c 'ptxas -x'")
    counts = {name: (r["status"], r["assembled"]) for name, r in results(suite)[1].items()}
    assert counts == {f"{name}.ptx": ("PASS", 1) for name in starters} | {"fake.ptx": ("PASS", 0)}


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


def test_a_wrapper_may_find_the_real_ptxas_in_a_variable(tmp_path):
    body = '[ -z "$AGAIN" ] && AGAIN=1 exec "${NAMED:-$REAL}" "$@"'
    wrapper, real = script(tmp_path / "bin" / "my-ptxas", body), toolkit("13.0")
    suite = own_suite(tmp_path / "suite", more=f"config.environment['NAMED'] = '{real}'")
    ptx_test(suite / "a.ptx", "RUN: %ptxas-auto < %s", f"RUN: env NAMED={real} %ptxas-auto < %s")
    assert results(suite, "--ptxas", wrapper)[1]["a.ptx"]["assembled"] == 2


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
