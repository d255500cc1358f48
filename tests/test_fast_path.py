"""Speed never changes a verdict: the fast path against lit's own shell, and the cache."""

import json
import re

import pytest

from ptxprobe import cache
from support import DATA, cli, kernel, posix_only, ptx_test, results, script, toolkit, write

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
    "no-crash": ["FAIL", f"not --crash {VERIFY} < %S/Inputs/bad.ptx"],
}


def diagnostics(record):
    """What the tools said and how they ended, less the names of temporary files."""
    pattern = r"^# \.---command stderr.*?^# `---|^# error: command failed.*?$"
    said = re.findall(pattern, record.get("log", ""), re.MULTILINE | re.DOTALL)
    return [re.sub(r"\S*(ptxprobe-|tmpxft_)\S*", "FILE", text) for text in said]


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
            assert ours["assembled"] == lits["assembled"], name
            assert diagnostics(ours) == diagnostics(lits), name
    assert diagnostics(fast["mismatch.ll"]) and fast["plain.ll"]["cached"] == 1


def test_not_takes_only_a_refusal_from_ptxas(tmp_path):
    """Where lit's own `not` would take a crash, as in lit 18, or a mistake in the RUN line."""
    crashing = (DATA / "ptx" / "crash_mbarrier_unused.ptx").read_text()
    ptx_test(tmp_path / "crash.ptx", "RUN: not %ptxas-verify -arch=sm_90 < %s", module=crashing)
    ptx_test(tmp_path / "misuse.ptx", "RUN: not %ptxas-auto --version < %s")
    ptx_test(tmp_path / "refusal.ptx", "RUN: not %ptxas-auto < %s", module=kernel(body="bogus;"))
    _, found = results(tmp_path, "--ptxas", toolkit("12.0"))
    assert [each["status"] for each in found.values()] == ["FAIL", "FAIL", "PASS"]
    assert "crashed (" in found["crash.ptx"]["log"]


@posix_only
@pytest.mark.parametrize("switch", [[], ["--no-fast-path"]])
def test_a_timeout_ends_one_test_only(tmp_path, switch):
    slow = script(tmp_path / "ptxas", 'case "$*" in *-O1*) sleep 600;; esac; exec "$REAL" "$@"')
    ptx_test(tmp_path / "a.ptx", f"RUN: not {VERIFY} -O1 < %s")
    ptx_test(tmp_path / "b.ptx", f"RUN: {VERIFY} < %s")
    _, found = results(tmp_path, "--ptxas", slow, "--timeout", "3", "-j1", *switch)
    assert [each["status"] for each in found.values()] == ["TIMEOUT", "PASS"]


@posix_only
def test_a_users_llc_runs_once_in_a_matrix_and_again_in_the_next_run(tmp_path):
    calls = tmp_path / "calls"
    module = write(tmp_path / "out.txt", kernel())
    llc = script(tmp_path / "bin" / "llc", f"echo >> {calls}; cat {module}")
    config = f"""
        import lit.formats, ptxprobe.lit
        config.suffixes, config.test_format = [".ll"], lit.formats.ShTest()
        config.substitutions.append(("llc", "{llc}"))
        ptxprobe.lit.configure(config, lit_config)
    """
    write(tmp_path / "lit.cfg.py", config)
    write(tmp_path / "a.ll", f"; RUN: llc < %s | {VERIFY}\n; RUN: llc < %s | %ptxas-auto")
    matrix = ["test", tmp_path, "--ptxas", toolkit("12.4"), "--ptxas", toolkit("13.0")]
    assert cli(*matrix).returncode == 0 and len(calls.read_text()) == 1
    module.write_text("broken")
    assert cli(*matrix).returncode == 1


@posix_only
def test_one_toolkit_never_passes_on_what_another_left(tmp_path):
    config = """
        import lit.formats, ptxprobe.lit
        config.suffixes, config.test_format = [".ptx"], lit.formats.ShTest()
        config.environment["RELEASE"] = str(ptxprobe.lit.configure(config, lit_config).version)
    """
    write(tmp_path / "lit.cfg.py", config)
    picky = script(tmp_path / "bin" / "clang", 'echo made; [ "$RELEASE" = 12.4.131 ]')
    ptx_test(tmp_path / "environment.ptx", f"RUN: {picky}")
    ptx_test(tmp_path / "file.ptx", "RUN: %if ptxas-sm_70 %{ cat %s > %t.a %}", "RUN: cat %t.a")
    _, last = results(tmp_path, "--ptxas", toolkit("12.4"), "--ptxas", toolkit("13.0"))
    assert {(each["toolkit"], each["status"]) for each in last.values()} == {("13.0.88", "FAIL")}


def verified(path, *options):
    [result] = json.loads(cli("verify", path, "--format=json", *options).stdout)["results"]
    return result["verdict"], result["cached"]


def test_results_are_cached_by_binary_arguments_and_input(tmp_path, fresh_home):
    module = write(tmp_path / "a.ptx", kernel())
    assert [verified(module), verified(module)] == [("ok", False), ("ok", True)]
    assert verified(module, "--no-cache") == ("ok", False)
    assert verified(module, "--flags=-O1") == ("ok", False)
    assert verified(module, "--ptxas", toolkit("12.4")) == ("ok", False)
    write(module, kernel(body="bogus;"))
    assert [verified(module), verified(module)] == [("invalid", False), ("invalid", True)]
    assert cli("cache", "clear").returncode == 0
    assert verified(module) == ("invalid", False)


@posix_only
def test_a_wrappers_results_are_never_cached(tmp_path, fresh_home):
    wrapper = script(tmp_path / "ptxas", 'exec "$REAL" "$@"')
    ptx_test(tmp_path / "a.ptx", f"RUN: {VERIFY} < %s")
    runs = [results(tmp_path, "--ptxas", wrapper)[1]["a.ptx"] for _ in range(2)]
    assert [(each["assembled"], each["cached"]) for each in runs] == [(1, 0)] * 2


def test_a_crash_and_a_call_with_other_effects_are_never_cached(tmp_path, fresh_home):
    crash = [DATA / "ptx" / "crash_mbarrier_unused.ptx", "--ptxas", toolkit("12.0")]
    assert [verified(*crash), verified(*crash)] == [("crash", False)] * 2
    writing = [
        write(tmp_path / "a.ptx", kernel()),
        "-X=-o",
        f"-X={(tmp_path / 'a.cubin').as_posix()}",
    ]
    for _ in range(2):
        assert verified(*writing) == ("ok", False)
        (tmp_path / "a.cubin").unlink()


def test_the_cache_keeps_to_its_limit_and_drops_drafts(fresh_home, monkeypatch):
    monkeypatch.setenv("PTXPROBE_CACHE_MB", "2")
    entries = [cache.key(str(number)) for number in range(3000)]
    draft = write(cache.folder() / entries[0][:2] / ".ptxprobe-killed.tmp", "half")
    for entry in entries:
        cache.store(entry, b"x" * 100)
    assert 1 << 20 < cache.size() <= 2 << 20
    assert cache.load(entries[-1]) == b"x" * 100 and not draft.exists()
