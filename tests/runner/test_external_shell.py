"""Suites that ask for the external shell, as LLVM's did up to release 22."""

import os

import pytest

from compilers import llvm_program
from ptxprobe.runner.bash import needs_bash
from support import cli, own_suite, posix_only, ptx_test, results, script, write

VERIFY = "%ptxas-verify -arch=sm_80"


@pytest.mark.parametrize(
    "line",
    [
        "A=1 llc",
        "llc $FLAGS",
        'llc "$(cat f)"',
        "(llc)",
        "llc &",
        "for a in b; do c; done",
        "diff <(a) b",
        "cat ~/a",
        "! a | b",
        "rm a.{b,c}",
        "a # b",
    ],
)
def test_lines_that_need_bash(line):
    assert needs_bash(line)


@pytest.mark.parametrize(
    "line",
    [
        "llc < a -mcpu=sm_80 2>&1 | FileCheck b",
        "sed 's/(a)$/{b,c}/' a",
        'grep "a (b)" c',
        "not a && env B=1 c",
    ],
)
def test_lines_that_do_not(line):
    assert not needs_bash(line)


@posix_only
def test_plain_lines_stay_fast_and_bash_keeps_its_state(tmp_path):
    suite = own_suite(tmp_path / "a suite", "lit.formats.ShTest(True)")
    ptx_test(suite / "plain.ptx", f"RUN: cat %s | {VERIFY}", "RUN: mkdir -p %T/a && cd %T/a")
    ptx_test(
        suite / "bash.ptx",
        f"RUN: {VERIFY} < %s",
        "RUN: SM=sm_80; check() { %ptxas-verify -arch=$SM < %s; }; mkdir %t; cd %t",
        "RUN: for n in 1 2; do check; done",
        f"RUN: pwd | {llvm_program('FileCheck')} %s",
        "CHECK: bash.ptx.tmp",
    )
    ptx_test(suite / "pipefail.ptx", "RUN: (false) | cat")
    ptx_test(
        suite / "state.ptx",
        "RUN: export GONE=1 && echo text > %t",
        "RUN: unset GONE; set +o pipefail; set -f; umask 027; ulimit -n 99",
        "RUN: false | true",
        'RUN: test "$GONE $(umask) $(ulimit -n) $(echo /*) %{readfile:%t}" = " 0027 99 /* text"',
    )
    ptx_test(suite / "typo.ptx", "RUN: SM=sm_80; ! %ptxas-verify -arhc=$SM < %s")
    _, found = results(suite)
    assert {name: (each["status"], each["assembled"]) for name, each in found.items()} == {
        "bash.ptx": ("PASS", 3),
        "pipefail.ptx": ("FAIL", 0),
        "plain.ptx": ("PASS", 1),
        "state.ptx": ("PASS", 0),
        "typo.ptx": ("FAIL", 0),
    }
    assert found["bash.ptx"]["matched"] == 1
    assert "100% of 2 lines" in cli("test", suite / "plain.ptx").stdout
    assert "25% of 4 lines" in cli("test", suite / "bash.ptx").stdout


def test_a_lit_that_is_too_old_is_named(tmp_path):
    aged = "import lit; lit.__versioninfo__, lit.__version__ = (17, 0, 6), '17.0.6'"
    write(tmp_path / "site" / "sitecustomize.py", aged)
    test = ptx_test(tmp_path / "suite" / "a.ptx", f"RUN: {VERIFY} < %s")
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    done = cli("test", test, env={"PYTHONPATH": path})
    assert done.returncode == 2 and "lit 17.0.6" in done.stderr and "too old" in done.stderr


@posix_only
def test_llc_brings_the_programs_beside_it(tmp_path):
    stray = script(tmp_path / "bin" / "opt", "exit 1").parent
    lines = "split-file %s %t", "opt -S %t/a.ll | llc -mtriple=nvptx64 -mcpu=sm_80 | %ptxas-auto"
    module = "//--- a.ll\ndefine void @f() { ret void }\n"
    test = ptx_test(tmp_path / "a.test", *(f"RUN: {line}" for line in lines), module=module)
    env = {"PATH": os.pathsep.join([str(stray), os.environ["PATH"]])}
    assert results(test, "--llc", llvm_program("llc"), env=env)[1]["a.test"]["assembled"] == 1
