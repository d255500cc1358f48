"""`not` and XFAIL accept a refusal, and never a mistake, a crash or a built-in tool's limit."""

import pytest

from compilers import llvm_program
from support import DATA, cli, kernel, posix_only, ptx_test, results, toolkit

INPUTS = DATA / "runner"
BUILT_IN = ("--llc=llvmlite", "--filecheck=python")
TYPO = "%ptxas-verify -arhc=sm_80 < %s"
CRASH = "%ptxas-verify -arch=sm_90 < %S/Inputs/crash.ptx"
REFUSAL = "%ptxas-verify -arch=sm_75 < %s"

# Name -> status, then directives. Each fault is met directly, and through another program.
CASES = {
    "refusal": ["PASS", f"RUN: not {REFUSAL}"],
    "refusal-xfail": ["XFAIL", "XFAIL: *", f"RUN: {REFUSAL} | FileCheck %s"],
    "refusal-wrapped": ["PASS", f"RUN: not timeout 60 {REFUSAL}"],
    "refusal-in-a-shell": ["PASS", f"RUN: sh -c '! {REFUSAL}'"],
    "typo": ["FAIL", f"RUN: not {TYPO}"],
    "typo-bang": ["FAIL", f"RUN: ! {TYPO}"],
    "typo-xfail": ["UNRESOLVED", "XFAIL: *", f"RUN: {TYPO}"],
    "typo-wrapped": ["FAIL", f"RUN: not timeout 60 {TYPO}"],
    "typo-in-a-shell": ["FAIL", f"RUN: sh -c '! {TYPO}'"],
    "typo-checked": ["PASS", f"RUN: not {TYPO} 2>&1 | FileCheck %s", "CHECK: Unknown option"],
    "typo-checked-later": ["PASS", f"RUN: not {TYPO} 2> %t", "RUN: grep 'Unknown option' %t"],
    "typo-and-another-check": ["FAIL", f"RUN: not {TYPO} 2> %t", "RUN: grep entry %s"],
    "question": ["FAIL", "RUN: not %ptxas-auto --version < %s"],
    "question-piped": ["FAIL", "RUN: cat %s | not %ptxas-auto --version"],
    "no-input": ["FAIL", "RUN: not %ptxas-verify -arch=sm_80"],
    "a-folder": ["FAIL", "RUN: not %ptxas -arch=sm_80 %S"],
    "an-empty-file": ["FAIL", "RUN: touch %t", "RUN: not %ptxas -arch=sm_80 %t"],
    "no-such-kernel": ["FAIL", "RUN: not %ptxas -arch=sm_80 %s -e nokernel"],
    "no-program-xfail": ["UNRESOLVED", "XFAIL: *", "RUN: no-such-program"],
    "no-program-wrapped": ["FAIL", "RUN: not timeout 60 no-such-program"],
    "no-check-file": ["FAIL", "RUN: echo x | not FileCheck %S/gone"],
    "no-program-or": ["FAIL", "RUN: no-such-program || true"],
    "no-program-then": ["FAIL", "RUN: no-such-program; true"],
    "no-file-to-grep": ["FAIL", "RUN: not grep error %t.absent"],
    "no-file-to-compare": ["UNRESOLVED", "XFAIL: *", "RUN: cmp %s %t.absent"],
    "no-file-to-diff": ["FAIL", "RUN: not diff %s %t.absent"],
    "a-difference": ["PASS", "RUN: echo x | not diff %s -"],
    "llc-typo": ["FAIL", "RUN: not llc -mtriple=nvptx64 -no-such-flag < %s"],
    "crash": ["FAIL", f"RUN: not {CRASH}"],
    "crash-xfail": ["UNRESOLVED", "XFAIL: ptxas-12.0", f"RUN: {CRASH}"],
    "crash-after-a-failure": ["UNRESOLVED", "XFAIL: *", f"RUN: false | {CRASH}"],
    "crash-wrapped": ["FAIL", f"RUN: not timeout 60 {CRASH}"],
    "crash-in-a-shell": ["FAIL", f"RUN: sh -c '! {CRASH}'"],
    "crash-checked": ["FAIL", f"RUN: not {CRASH} 2>&1 | not grep error"],
    "crash-expected": ["PASS", f"RUN: not --crash timeout 60 {CRASH}"],
    "crash-of-a-program": ["FAIL", "RUN: not sh -c 'kill -SEGV $$'"],
}


@posix_only
@pytest.mark.parametrize("switch", [[], ["--no-fast-path"]])
def test_only_a_refusal_satisfies_not_and_xfail(tmp_path, switch):
    (tmp_path / "Inputs").mkdir()
    (tmp_path / "Inputs" / "crash.ptx").write_bytes(
        (DATA / "ptx" / "crash_mbarrier_unused.ptx").read_bytes()
    )
    for name, (_, *directives) in CASES.items():
        ptx_test(tmp_path / f"{name}.ptx", *directives)
    _, found = results(tmp_path, "--ptxas", toolkit("12.0"), *switch)
    statuses = {name.removesuffix(".ptx"): each["status"] for name, each in found.items()}
    assert statuses == {name: status for name, (status, *_) in CASES.items()}
    assert [name for name, each in found.items() if each.get("rejected")] == [
        "refusal-in-a-shell.ptx",
        "refusal-wrapped.ptx",
        "refusal.ptx",
    ]
    assert "crashed (SIGSEGV)" in found["crash.ptx"]["log"]


def statuses_in(folder, *options, **more):
    _, found = results(INPUTS / folder, *options, **more)
    return {name: each["status"] for name, each in found.items() if name != "keep.ptx"}


def test_not_takes_neither_an_unknown_option_nor_a_missing_file():
    assert statuses_in("typo") == {"missing.ptx": "FAIL", "option.ptx": "FAIL"}


def test_what_a_built_in_tool_cannot_do_is_unsupported_and_counted():
    assert set(statuses_in("cannot", *BUILT_IN).values()) == {"UNSUPPORTED"}
    summary = cli("test", INPUTS / "cannot", *BUILT_IN).stdout
    assert "llc, for 2 tests" in summary and "FileCheck, for 1 test" in summary
    assert "cannot honour -fp-contract=fast" in summary
    native = (f"--llc={llvm_program('llc')}", f"--filecheck={llvm_program('FileCheck')}")
    assert statuses_in("cannot", *native)["flag.ll"] == "FAIL"


def test_the_built_in_llc_prints_its_warning_first():
    assert statuses_in("stream-order", *BUILT_IN) == {"warn.ll": "FAIL"}


def test_the_built_in_filecheck_fails_what_llvms_fails():
    strict = {"FILECHECK_OPTS": "--strict-whitespace"}
    for filecheck in ("python", llvm_program("FileCheck")):
        found = statuses_in("filecheck", "--filecheck", filecheck, env=strict)
        assert found == {"empty.test": "FAIL", "opts.test": "FAIL"}


def test_the_summary_quotes_the_error_of_ptxas(tmp_path):
    ptx_test(tmp_path / "a.ptx", "RUN: %ptxas-auto < %s", module=kernel(body="bogus;"))
    assert "Not a name of any known instruction: 'bogus'" in cli("test", tmp_path).stdout
