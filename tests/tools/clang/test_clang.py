"""Finding clang, and what its probe claims."""

import shlex

import pytest

import support
from compilers import llvm_program, run_native
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.tools import programs
from ptxprobe.tools.clang import probe as clang

DEVICE = ["-x", "cuda", "--cuda-device-only", "-nogpuinc", "-nogpulib", "-S", "-o", "-", "-"]


def test_features_follow_what_it_compiles():
    features = clang.probe(None, llvm_program("clang")).features
    assert {"clang", "clang-22", "clang-ge-21", "clang-sm_90a", "clang-isa-8.8"} <= features
    assert features.isdisjoint({"clang-21", "clang-ge-23"})
    # The back end knows all three.
    for sm in ("sm_80", "sm_100f", "sm_121a"):
        flags = [f"--offload-arch={sm}", "--cuda-feature=+ptx88", *DEVICE]
        compiles = f".target {sm}".encode() in run_native("clang", flags, b"").stdout
        assert (f"clang-{sm}" in features) == compiles
    has_cir = run_native("clang", ["-emit-cir", "-x", "c", "-o", "-", "-"], b"").returncode == 0
    assert ("clang-cir" in features) == has_cir


@support.posix_only
def test_the_newest_that_has_nvptx_wins(tmp_path, monkeypatch):
    real = shlex.quote(llvm_program("clang"))
    posing = f'[ "$1" = --version ] && echo clang version 15.0.0 || exec {real} "$@"'
    support.script(tmp_path / "clang", posing)
    support.script(tmp_path / "clang-22", f'exec {real} "$@"')
    support.script(tmp_path / "clang-99", "echo clang version 99.0.0")
    support.script(tmp_path / "clang-tidy", f'exec {real} "$@"')
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "_folders", lambda: [str(tmp_path)])
    assert clang.probe(None, None).path == str(tmp_path / "clang-22")
    assert clang.probe(None, "clang").version == "15.0.0"


def test_with_none_the_advice_says_what_to_install(monkeypatch):
    monkeypatch.setattr(programs, "_folders", list)
    report = clang.probe(None, None)
    assert not report.features
    assert "install clang" in report.advice


@support.posix_only
def test_a_choice_that_does_not_work_is_an_error(tmp_path):
    assert not clang.probe(None, "none").features
    with pytest.raises(NotFound, match="--clang"):
        clang.probe(None, "no-such-clang")
    with pytest.raises(BrokenTool, match="NVPTX"):
        clang.probe(None, str(support.script(tmp_path / "x86", "echo clang version 22.1.0")))
    with pytest.raises(BrokenTool, match="SIGSEGV"):
        clang.probe(None, str(support.script(tmp_path / "crashes", "kill -SEGV $$")))
