"""The cache of answers: what it keeps, and how much."""

from ptxprobe import cache
from support import DATA, cli, kernel, posix_only, ptx_test, results, script, toolkit, write

VERIFY = "RUN: %ptxas-verify -arch=sm_80"


def cached(test, *options):
    [result] = results(test, *options)[1].values()
    return result["status"], result["cached"]


def test_assemblies_are_cached_by_binary_arguments_and_input(tmp_path, fresh_home):
    test = ptx_test(tmp_path / "a.ptx", f"{VERIFY} < %s")
    assert [cached(test), cached(test)] == [("PASS", 0), ("PASS", 1)]
    assert cached(test, "--no-cache") == cached(test, "--ptxas", toolkit("12.4")) == ("PASS", 0)
    ptx_test(test, f"{VERIFY} -O1 < %s")
    assert cached(test) == ("PASS", 0)
    ptx_test(test, "RUN: not %ptxas-auto < %s", module=kernel(body="bogus;"))
    assert [cached(test), cached(test)] == [("PASS", 0), ("PASS", 1)]
    assert cli("cache", "clear").returncode == 0
    assert cached(test) == ("PASS", 0)


@posix_only
def test_a_wrappers_results_are_never_cached(tmp_path, fresh_home):
    wrapper = script(tmp_path / "ptxas", 'exec "$REAL" "$@"')
    test = ptx_test(tmp_path / "a.ptx", f"{VERIFY} < %s")
    assert [cached(test, "--ptxas", wrapper) for _ in range(2)] == [("PASS", 0)] * 2


def test_a_crash_and_a_call_with_other_effects_are_never_cached(tmp_path, fresh_home):
    module = (DATA / "ptx" / "crash_mbarrier_unused.ptx").read_text()
    crash = ptx_test(tmp_path / "a.ptx", "RUN: not --crash %ptxas-auto < %s", module=module)
    writing = ptx_test(tmp_path / "b.ptx", f"{VERIFY} -o %t < %s", "RUN: rm %t")
    for test in (crash, writing, crash, writing):
        assert cached(test, "--ptxas", toolkit("12.0")) == ("PASS", 0)


def test_a_cached_pass_of_filecheck_ends_with_any_change_to_what_it_read(tmp_path, fresh_home):
    checks = write(tmp_path / "Inputs" / "checks", "CHECK: .entry k")
    test = ptx_test(tmp_path / "a.ptx", f"{VERIFY} < %s", "RUN: FileCheck %S/Inputs/checks < %s")
    assert cached(test)[0] == cached(test)[0] == "PASS"
    write(checks, "CHECK: .entry j")
    assert cached(test)[0] == "FAIL"


def test_the_cache_keeps_to_its_limit_and_drops_drafts(fresh_home, monkeypatch):
    monkeypatch.setenv("PTXPROBE_CACHE_MB", "2")
    entries = [cache.key(str(number)) for number in range(3000)]
    draft = write(cache.folder() / entries[0][:2] / ".ptxprobe-killed.tmp", "half")
    for entry in entries:
        cache.store(entry, b"x" * 100)
    assert 1 << 20 < cache.size() <= 2 << 20
    assert cache.load(entries[-1]) == b"x" * 100 and not draft.exists()
