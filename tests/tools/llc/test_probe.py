"""What the probe says of llvmlite, and of an llc that the user chose."""

import os
import re
import shutil
import sys

import pytest

import support
from compilers import llvm_program
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.process import run as process
from ptxprobe.tools.call import Call
from ptxprobe.tools.llc import probe
from ptxprobe.tools.program_answers import query_program
from support import call_tool


def test_the_probe_claims_what_the_tool_does():
    report = probe.probe(None, None)
    assert report.path == ""
    assert {"llc", "llc-llvmlite", "llc-ge-22", "llc-sm_90a", "llc-isa-8.0"} <= report.features
    assert "llc-ge-99" not in report.features
    for name in report.features:
        if name.startswith("llc-sm_"):
            call = Call(("-mtriple=nvptx64", f"-mcpu={name[4:]}"))
            assert f".target {name[4:]}\n" in call_tool("llc", call).text


def test_a_real_llc_of_the_same_version_has_the_same_features():
    real = probe.probe(None, llvm_program("llc"))
    assert real.path == llvm_program("llc")
    assert real.features == probe.probe(None, "llvmlite").features - {"llc-llvmlite"}


def test_the_cached_probe_loads_no_compiler_and_starts_nothing():
    code = (
        "import sys; from ptxprobe.tools.llc.probe import probe;"
        "assert probe(None, None).features;"
        "print({'llvmlite', 'ptxprobe.process.helper'} & {*sys.modules})"
    )
    support.run(sys.executable, "-c", code)
    assert support.run(sys.executable, "-c", code).stdout == "set()\n"


def test_without_llvmlite_the_advice_says_what_to_install():
    code = (
        "import sys; sys.modules['llvmlite'] = None;"
        "from ptxprobe.tools.llc.probe import probe;"
        "report = probe(None, None); print(len(report.features), report.advice)"
    )
    assert re.match(r"0 .*pip install '\.\[cuda\]'", support.run(sys.executable, "-c", code).stdout)


@support.posix_only
def test_a_choice_that_does_not_work_is_an_error(tmp_path):
    assert not probe.probe(None, "none").features
    with pytest.raises(NotFound, match="--llc"):
        probe.probe(None, "no-such-llc")
    with pytest.raises(BrokenTool, match="NVPTX"):
        probe.probe(None, str(support.script(tmp_path / "x86", "echo LLVM version 22.1.0")))
    with pytest.raises(BrokenTool, match="SIGSEGV"):
        probe.probe(None, str(support.script(tmp_path / "crashes", "kill -SEGV $$")))


def test_an_llvmlite_that_does_not_import_is_advice_too(tmp_path):
    support.write(tmp_path / "llvmlite" / "__init__.py", "")
    support.write(tmp_path / "llvmlite" / "binding" / "__init__.py", "raise OSError('no library')")
    code = "from ptxprobe.tools.llc.probe import probe; print(probe(None, None).advice)"
    result = support.run(sys.executable, "-c", code, env={"PYTHONPATH": tmp_path})
    assert "cannot generate PTX (OSError: no library)" in result.stdout


@support.posix_only
def test_a_wrapped_llc_is_asked_once_in_each_run(tmp_path):
    log = tmp_path / "log"
    llc = support.script(tmp_path / "llc", f'echo "$1" >> "{log}"; "{llvm_program("llc")}" "$@"')
    code = (
        "import sys; from ptxprobe.tools.llc.probe import probe;"
        "[probe(None, sys.argv[1]) for _ in 'ab']"
    )
    for _ in range(2):
        support.run(sys.executable, "-c", code, llc)
    assert log.read_text().count("--version") == 2


@support.posix_only
def test_answers_are_kept_until_the_program_or_its_libraries_change(tmp_path, monkeypatch):
    library = support.write(tmp_path / "lib" / "libLLVMExtra.so", "")
    (tmp_path / "bin").mkdir()
    llc = shutil.copy(llvm_program("llc"), tmp_path / "bin")
    runs, real = [], process.run_together
    monkeypatch.setattr(process, "run_together", lambda jobs: runs.append(jobs) or real(jobs))
    for variable in ("LD_LIBRARY_PATH", "LD_PRELOAD"):
        monkeypatch.delenv(variable, raising=False)

    def starts_it():
        runs.clear()
        assert "LLVM version 22" in query_program("llc", llc)[0].text
        return bool(runs)

    assert [starts_it(), starts_it()] == [True, False]
    for rebuild in (lambda: library.write_text("new"), lambda: os.utime(llc)):
        rebuild()
        assert [starts_it(), starts_it()] == [True, False]
    with monkeypatch.context() as patch:
        patch.setenv("LD_LIBRARY_PATH", str(tmp_path))
        assert [starts_it(), starts_it()] == [True, True]
    os.rename(llc, tmp_path / "bin" / "launcher")
    os.symlink("launcher", llc)
    assert [starts_it(), starts_it()] == [True, True]
    failing = shutil.copy(shutil.which("false"), tmp_path / "bin" / "llc-99")
    runs.clear()
    assert not any(query_program("llc", failing)[0].ok for _ in range(2)) and len(runs) == 2
