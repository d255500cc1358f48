"""A line has one result, whether its stages run here or in lit's shell."""

import re

import pytest

from support import DATA, kernel, posix_only, ptx_test, results, script, toolkit, write

IR = """
; CHECK: .visible .func f
; BAD: no such text
; ERROR: error
define void @f() { ret void }
"""
LLC = "llc < %s -mtriple=nvptx64 -mcpu=sm_80"
VERIFY = "%ptxas-verify -arch=sm_80"

# Name -> the status that lit gives, then RUN lines. Most fail on purpose.
CASES = {
    "plain": ["PASS", f"{LLC} | FileCheck %s", f"{LLC} | {VERIFY}"],
    "mismatch": ["FAIL", f"{LLC} | FileCheck %s --check-prefix=BAD"],
    "unused-prefix": ["FAIL", f"{LLC} | FileCheck %s --check-prefix=ABSENT"],
    "rejected": ["FAIL", f"{LLC} | %ptxas-verify -arch=sm_75"],
    "stops-at-first": ["FAIL", f"{LLC} | %ptxas-verify -arch=sm_75", f"{LLC} | {VERIFY}"],
    "pipefail": ["FAIL", f"{VERIFY} < %s 2>&1 | FileCheck %s --check-prefix=FATAL"],
    "not": ["PASS", f"not {VERIFY} < %S/Inputs/bad.ptx 2>&1 | FileCheck %s --check-prefix=ERROR"],
    "not-wrongly": ["FAIL", f"{LLC} | not {VERIFY}"],
    "not-not": ["PASS", f"{LLC} | not not {VERIFY}"],
    "bang": ["FAIL", f"! {LLC}"],
    "stderr-is-not-piped": [
        "FAIL",
        f"not {VERIFY} < %S/Inputs/bad.ptx | FileCheck %s -check-prefix=ERROR",
    ],
    "files": ["PASS", f"{LLC} > %t", f"{VERIFY} < %t", f"{LLC} -o %t.2", "diff %t %t.2"],
    "stderr-file": [
        "PASS",
        f"not {VERIFY} < %S/Inputs/bad.ptx 2> %t",
        "FileCheck %s -check-prefix=ERROR < %t",
    ],
    "append": ["FAIL", f"{LLC} > %t", f"{LLC} >> %t", f"{VERIFY} < %t"],
    "redirect-empties-pipe": ["FAIL", f"{LLC} > %t | FileCheck %s"],
    "rewritten": [
        "FAIL",
        f"{LLC} -o %t",
        "FileCheck %s --input-file %t",
        "echo x > %t",
        "FileCheck %s --input-file %t",
    ],
    "overwritten": [
        "FAIL",
        f"{LLC} > %t",
        "FileCheck %s --input-file %t",
        "%ptxas --version > %t",
        "FileCheck %s --input-file %t",
    ],
    "rewritten-by-ptxas": [
        "FAIL",
        f"{LLC} > %t",
        "FileCheck %s --input-file %t",
        f"{LLC} | {VERIFY} -o %t",
        "FileCheck %s --input-file %t",
    ],
    "written-again": ["PASS", f"{LLC} -o %t", "rm %t", f"{LLC} -o %t", f"{VERIFY} < %t"],
    "guard-off": ["PASS", "%if !ptxas %{ false %}", f"{LLC} | {VERIFY}"],
    "own-stdout": ["PASS", f"{LLC} -o /dev/stdout | FileCheck %s"],
    "one-file-for-both": ["PASS", f"{LLC} > %t 2> %t", "FileCheck %s < %t"],
    "auto-on-a-file": ["FAIL", f"{LLC} > %t", "not %ptxas-auto %t"],
    "cd": ["PASS", "cd %S/Inputs", f"not {VERIFY} < bad.ptx"],
    "and-or": ["PASS", f"{VERIFY} < %s || {LLC} | {VERIFY}"],
    "no-command": ["FAIL", f"{LLC} | not no-such-program"],
    "no-input": ["UNRESOLVED", f"not {VERIFY} < %t.absent"],
    "bad-flag": ["FAIL", f"{LLC} -no-such-flag | FileCheck %s"],
    "bad-syntax": ["UNRESOLVED", f"{LLC} | | FileCheck %s"],
    "crash": ["FAIL", "%ptxas-verify -arch=sm_90 < %S/Inputs/crash.ptx"],
    "crash-auto": ["FAIL", "%ptxas-auto < %S/Inputs/crash.ptx"],
    "expected-crash": ["PASS", "not --crash %ptxas-auto < %S/Inputs/crash.ptx"],
    "sed": ["PASS", f"{LLC} | sed s/sm_80/sm_75/ | tee %t | %ptxas-verify -arch=sm_75"],
    "env": ["PASS", f"env A=1 -u B {LLC} | env PTXPROBE_NO_CACHE=1 not not {VERIFY}"],
    "readfile": [
        "PASS",
        "echo -n sm_80 > %t",
        "env SM=%{readfile:%t} sh -c 'test $SM = sm_80'",
        f"{LLC} | %ptxas-verify -arch=%{{readfile:%t}}",
    ],
    "wrapped": [
        "PASS",
        f"{LLC} | timeout 60 {VERIFY}",
        "sh -c 'llc < %s -mtriple=nvptx64 | ptxas -arch=sm_80 -'",
    ],
    "glob": ["PASS", "mkdir -p %t", f"{LLC} -o %t/a.ptx", "%ptxas-auto %t/*.ptx"],
    "last-of-a-list": ["PASS", f"false; {LLC} | {VERIFY}"],
    "both-to-a-file": ["PASS", f"not {VERIFY} < %S/Inputs/bad.ptx >& %t", "grep error %t"],
    "no-crash": ["FAIL", f"not --crash {VERIFY} < %S/Inputs/bad.ptx"],
}


def diagnostics(record):
    """What the tools said and how they ended, less the names of temporary files."""
    pattern = r"^# \.---command stderr.*?^# `---|^# error: command failed.*?$"
    said = re.findall(pattern, record.get("log", ""), re.MULTILINE | re.DOTALL)
    return [re.sub(r"\S*(ptxprobe-|tmpxft_)\S*", "FILE", text) for text in said]


@posix_only
def test_both_ways_give_the_same_results_and_diagnostics(tmp_path, fresh_home):
    write(tmp_path / "Inputs" / "bad.ptx", kernel(body="bogus;"))
    write(
        tmp_path / "Inputs" / "crash.ptx", (DATA / "ptx" / "crash_mbarrier_unused.ptx").read_text()
    )
    for name, (_, *lines) in CASES.items():
        write(
            tmp_path / f"{name}.ll",
            "".join(f"; RUN: {line}\n" for line in lines) + "; FATAL: fatal" + IR,
        )
    options = [tmp_path, "--ptxas", toolkit("12.0")]
    _, slow = results(*options, "--no-fast-path", "--no-cache")
    for _ in ("cold", "cached"):
        _, fast = results(*options)
        for name, (status, *_) in CASES.items():
            ours, lits = fast[f"{name}.ll"], slow[f"{name}.ll"]
            assert ours["status"] == lits["status"] == status, name
            assert ours.get("checks") == lits.get("checks"), name
            assert diagnostics(ours) == diagnostics(lits), name
    assert diagnostics(fast["mismatch.ll"]) and fast["plain.ll"]["cached"] == 1
    assert fast["wrapped.ll"]["assembled"] == 2


@posix_only
@pytest.mark.parametrize("switch", [[], ["--no-fast-path"]])
def test_a_timeout_ends_one_test_only(tmp_path, switch):
    slow = script(tmp_path / "ptxas", 'case "$*" in *-O1*) sleep 600;; esac; exec "$REAL" "$@"')
    ptx_test(tmp_path / "a.ptx", f"RUN: not {VERIFY} -O1 < %s")
    ptx_test(tmp_path / "b.ptx", f"RUN: {VERIFY} < %s")
    _, found = results(tmp_path, "--ptxas", slow, "--timeout", "3", "-j1", *switch)
    assert [each["status"] for each in found.values()] == ["TIMEOUT", "PASS"]
