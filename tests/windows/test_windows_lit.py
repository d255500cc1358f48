"""Suites give the same results on Windows, in spawned workers, as on Linux."""

import re

import pytest

import wine
from support import DATA, ROOT, kernel, lit, ptx_test, write
from wine import ODD, choosing, document, on_both

CONFIG = """
import lit.formats
config.name = "mine"
config.suffixes = [".ptx"]
config.test_format = lit.formats.ShTest()
"""


def outcomes(answer):
    return {
        (result["test"], result["toolkit"]): (result["status"], result["assembled"])
        for result in answer["results"]
    }


def assert_same_and_passing(*arguments):
    windows, linux = on_both(
        "test", *arguments, *wine.PTXAS_ALONE, "-v", "--interpret=no", timeout=1800
    )
    assert outcomes(windows) == outcomes(linux)
    assert {status for status, _ in outcomes(windows).values()} - {"UNSUPPORTED"} == {"PASS"}


def test_the_whole_ptx_suite():
    assert_same_and_passing("ptx", *choosing("11.8.89"))


@pytest.mark.parametrize("release", ["12.0.140", "12.9.86", "13.0.88"])
def test_its_targets_and_launches(release):
    assert_same_and_passing("ptx/targets", "ptx/launch", *choosing(release))


def test_not_takes_no_crash_for_a_refusal(tmp_path):
    module = (DATA / "ptx" / "crash_mbarrier_unused.ptx").read_text()
    ptx_test(tmp_path / "a.ptx", "RUN: not %ptxas-auto < %s", module=module)
    windows, linux = on_both("test", tmp_path, "--ptxas=12.0.140", *wine.PTXAS_ALONE)
    assert list(outcomes(windows).values()) == list(outcomes(linux).values()) == [("FAIL", 0)]
    assert "crashed (0x" in windows["results"][0]["log"]


@pytest.mark.parametrize("fast_path", [[], ["--no-fast-path"]], ids=["fast", "lit's shell"])
def test_passes_and_failures_with_odd_names(tmp_path, fast_path):
    folder, temporary = tmp_path / "my tests é", tmp_path / ODD
    temporary.mkdir()
    bad = kernel(body="bogus;")
    refused = "RUN: not %ptxas-verify -arch=sm_80 < %s 2>&1 | FileCheck %s"
    tests = {
        "file": (["RUN: %ptxas -arch=sm_80 %s -o %t"], None, "PASS"),
        "null": (["RUN: %ptxas -arch=sm_80 %s -o /dev/null > /dev/null"], None, "PASS"),
        "crlf": (["RUN: %ptxas-auto < %s\r"], kernel().replace("\n", "\r\n"), "PASS"),
        ODD: (["RUN: %ptxas-auto < %s"], None, "PASS"),
        "refused": ([refused, "CHECK: instruction: 'bogus'{{$}}"], bad, "PASS"),
        "refused-auto": (["RUN: not %ptxas-auto < %s"], bad, "PASS"),
        "other-words": ([refused, "CHECK: out of registers"], bad, "FAIL"),
        "invalid": (["RUN: %ptxas-auto < %s"], bad, "FAIL"),
        "no-crash": (["RUN: not --crash %ptxas-auto < %s"], bad, "FAIL"),
        "guarded": (["REQUIRES: ptxas-sm_20", "RUN: %ptxas-auto < %s"], None, "UNSUPPORTED"),
    }
    for name, (directives, module, _) in tests.items():
        ptx_test(folder / f"{name}.ptx", *directives, module=module)
    arguments = ("test", folder, "--ptxas=12.9.86", "--no-cache", "-j2", "-v", *fast_path)
    windows, linux = on_both(*arguments, *wine.PTXAS_ALONE, env={"TMPDIR": temporary})
    assert outcomes(windows) == outcomes(linux)
    assert {test: status for (test, _), (status, _) in outcomes(windows).items()} == {
        f"{folder.name}/{name}.ptx": status for name, (_, _, status) in tests.items()
    }
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("through", ["configure", "snippet"])
def test_a_users_suite_under_stock_lit(tmp_path, through):
    if through == "configure":
        setup = b"import ptxprobe.lit; ptxprobe.lit.configure(config, lit_config)"
    else:
        setup = wine.cli("--ptxas=12.9.86", "--format=lit").stdout.encode(wine.CODE_PAGE)
    (tmp_path / "lit.cfg.py").write_bytes(CONFIG.encode() + setup)
    line = "RUN: %if ptxas-sm_80 && ptxas-isa-7.0 %{ cat %s | %ptxas-verify -arch=sm_80 %}"
    ptx_test(tmp_path / "good.ptx", line)
    ptx_test(tmp_path / "bad.ptx", line, module=kernel(body="bogus;"))
    ptx_test(tmp_path / "newer.ptx", "REQUIRES: ptxas-sm_110", line)
    done = wine.run("lit.exe", tmp_path, "-j2", "-v", "-Dptxas=12.9")
    assert done.returncode == 1
    for expected in ("PASS: mine :: good", "FAIL: mine :: bad", "UNSUPPORTED: mine :: newer"):
        assert expected in done.stdout
    assert "Not a name of any known instruction: 'bogus'" in done.stdout
    assert not list(tmp_path.rglob("*.o"))


@pytest.mark.parametrize("release", wine.RELEASES)
def test_configure_gives_the_features_that_it_gives_on_linux(tmp_path, release):
    setup = "import ptxprobe.lit; ptxprobe.lit.configure(config, lit_config)"
    write(tmp_path / "lit.cfg.py", CONFIG + setup)
    ptx_test(tmp_path / "a.ptx", "RUN: true")
    options = (tmp_path, "--show-suites", f"-Dptxas={release}", "-Dgpu=none")
    runs = wine.run("lit.exe", *options), lit(*options)
    windows, linux = (re.search("Available Features:(.*)", run.stdout)[1].split() for run in runs)
    assert windows == linux and "ptxas-sm_80" in windows


def test_the_bundled_config_under_stock_lit():
    installed = wine.SCRIPTS.parent / "Lib" / "site-packages" / "ptxprobe"
    test, options = "test-suites/ptx/targets/ptr32.ptx", ("-j2", "-v", "-Dptxas=11.8", "-Dgpu=none")
    runs = wine.run("lit.exe", installed / test, *options), lit(ROOT / test, *options)
    assert [done.returncode for done in runs] == [0, 0], runs[0].stdout
    windows, linux = (re.findall(r"Passed.*%|\d+ modules assembled", run.stdout) for run in runs)
    assert windows == linux
    assert len(windows) == 2


def test_llvmlite_and_libnvvm_feed_ptxas(tmp_path):
    ir = """
        target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
        target triple = "nvptx64-nvidia-cuda"
        ; CHECK: .func twice
        define void @twice() {
          ret void
        }
        """
    llc = "llc -mtriple=nvptx64 -mcpu=sm_80"
    runs = {
        "llc": f"{llc} < %s > %t && FileCheck %s < %t && %ptxas-auto < %t",
        "nvvm": "%nvvm -arch=compute_80 --stamp-ir-version < %s | %ptxas-auto",
    }
    for name, line in runs.items():
        write(tmp_path / f"{name}.ll", f"        ; RUN: {line}{ir}")
    arguments = ("test", tmp_path, "--ptxas=13.0", "--llc=llvmlite", "--format=json", "-v")
    done = wine.cli(*arguments, env={"PYTHONPATH": wine.WORK / "llvmlite"})
    assert list(outcomes(document(done)).values()) == [("PASS", 1)] * 2, done.stderr


def test_an_abort_in_llc_is_a_crash():
    tests = ("nvptx/errors/shared-initialiser.ll", "--allow-empty-runs", "--llc=llvmlite")
    done = wine.cli("test", *tests, "--format=json", env={"PYTHONPATH": wine.WORK / "llvmlite"})
    assert list(outcomes(document(done)).values()) == [("PASS", 0)], done.stderr
