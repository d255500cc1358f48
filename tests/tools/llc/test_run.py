"""The built-in llc, against the real one where there is one."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import support
from compilers import run_native
from ptxprobe.tools import ir_text
from ptxprobe.tools.call import Call
from support import call_tool

SAMPLE = (support.DATA / "llc" / "sample.ll").read_bytes()
TARGET = "-mtriple=nvptx64 -mcpu=sm_80"
# Each changes the PTX of the sample.
TELLING_FLAGS = [
    "-O0",
    "--mcpu sm_90a -mattr ptx83",
    "-mtriple=nvptx-nvidia-cuda",
    "-march=nvptx",
    "-mtriple=nvptx64-nvcl",
    "-asm-verbose=0",
    "-filetype=null",
    "--nvptx-short-ptr",
    "-nvptx-fma-level=1",
    "-nvptx-prec-divf32 0",
    "-nvptx-emit-init-fini-kernel=false",
    "-denormal-fp-math-f32=preserve-sign",
    "-denormal-fp-math=preserve-sign",
]
QUIET_FLAGS = [
    "",
    "-O=3 -verify-machineinstrs -disable-post-ra -frame-pointer=all",
    "-fp-contract=on -relocation-model=static -filetype=asm -o - -",
]


def llc(flags="", source=SAMPLE, **options):
    return call_tool("llc", Call(tuple(f"{TARGET} {flags}".split()), source, **options))


@pytest.mark.parametrize("flags", TELLING_FLAGS + QUIET_FLAGS)
def test_ptx_is_that_of_the_real_llc(flags):
    ours, theirs = llc(flags), run_native("llc", f"{TARGET} {flags}".split(), SAMPLE)
    assert (ours.status, ours.stdout, ours.stderr) == (0, theirs.stdout, b"")


@pytest.mark.parametrize("flags", TELLING_FLAGS)
def test_a_flag_takes_effect_and_does_not_outlive_its_call(flags):
    before, during = llc(), llc(flags)
    assert during.ok
    assert llc() == before != during


def test_the_bundled_suites_compile_as_with_the_real_llc():
    files = [
        file
        for suite in ("nvptx", "debuginfo")
        for file in sorted((support.ROOT / "test-suites" / suite).rglob("*.ll"))
    ]
    compared = 0
    for file in files:
        source = file.read_bytes()
        if b"REQUIRES: llc-llvmlite" in source:  # It is about the assertions of that build.
            continue
        for flags in set(re.findall(r"\bllc < %s((?: -[\w=+,.-]+)+)", source.decode())):
            theirs = run_native("llc", flags.split(), source)
            ours = call_tool("llc", Call(tuple(flags.split()), source))
            expected = (theirs.returncode, b"" if theirs.returncode else theirs.stdout)
            assert (ours.status, ours.stdout) == expected, f"{file}{flags}"
            compared += 1
    assert compared > len(files) * 0.8


def test_a_module_with_its_own_target_as_text_and_as_bitcode():
    text = b'; a comment\ntarget datalayout = "e-i128:8"\ntarget triple = "nvptx64"\n' + SAMPLE
    for source in (text, run_native("opt", ["-o", "-"], text).stdout):
        ours = call_tool("llc", Call((), source))
        assert (ours.status, ours.stdout) == (0, run_native("llc", [], source).stdout)


def test_files_start_at_the_calls_folder(tmp_path):
    (tmp_path / "é.ll").write_bytes(SAMPLE)
    printed = llc("é.ll -o -", b"", cwd=str(tmp_path)).stdout
    assert b".entry define(" in printed
    for flags, name in (("é.ll -o out", "out"), ("é.ll", "é.s")):
        assert llc(flags, b"", cwd=str(tmp_path))[:3] == (0, b"", b"")
        assert (tmp_path / name).read_bytes() == printed


def test_files_as_users_save_them():
    saved = b"; caf\xe9\r\n" + SAMPLE.replace(b"\n", b"\r\n").replace(b"  ", b"\t").rstrip()
    assert llc(source=saved) == llc()
    assert "byte order mark" in llc(source=b"\xef\xbb\xbf" + SAMPLE).text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-nvptx-short-pointer", "-nvptx-short-pointer is unknown"),
        ("-mcpu=sm_999", "'sm_999' is not a recognized processor"),
        ("-mattr=+ptx999", "'+ptx999' is not a recognized feature"),
        ("-nvptx-fma-level=high", "--nvptx-fma-level"),
        ("-asm-verbose=maybe", "0 or 1"),
        ("-O4", "-O4"),
        ("-fp-contract=fast", "--llc"),
        ("-filetype=obj", "--llc"),
        ("-stop-after=finalize-isel", "--llc"),
        ("-mtriple=x86_64", "--llc"),
        ("-mcpu", "needs a value"),
        ("absent.ll", "absent.ll"),
    ],
)
def test_what_is_unknown_or_cannot_be_honoured_is_an_error(flags, cause):
    outcome = llc(flags)
    assert (outcome.status, outcome.stdout) == (2, b"")
    assert cause in outcome.text
    assert outcome.text.count("\n") == 1


def test_bad_ir_is_rejected_in_the_users_own_terms():
    outcome = llc(source=b"define void @f() { bad }")
    assert outcome.status == 1
    assert "<stdin>:1:20: error: expected instruction opcode\ndefine void @f() {" in outcome.text
    unsound = llc(source=b"define i32 @f() { %a = add i32 %a, 1 ret i32 %a }")
    assert unsound.status == 1
    assert "cannot be verified" in unsound.text


@pytest.mark.parametrize("flags", ["", "-nvptx-fma-level=0"])
def test_an_abort_or_an_exit_fails_one_call_with_its_message(flags):
    sine = b"define float @f(float %x) { %y = call float @llvm.sin.f32(float %x) ret float %y }"
    aborted = llc(flags, sine)
    assert aborted.crashed
    assert "LLVM ERROR: Cannot select" in aborted.text
    exited = llc(f"{flags} -mattr=+ptx60")
    assert exited.status == 1
    assert "does not support target 'sm_80'" in exited.text
    assert llc(flags).ok


def test_a_call_that_runs_out_of_time_costs_only_itself():
    functions = "".join(f"define void @f{n}() {{ ret void }}\n" for n in range(100_000))
    assert llc(source=functions.encode(), timeout=0.05).timed_out
    assert llc().ok


@given(st.binary(), st.text())
def test_preparing_any_text_moves_no_line(source, name):
    text = ir_text.as_ascii(b"define void @f(" + source)
    prepared = ir_text.retargeted(ir_text.with_attributes(text, [("a", "b")]), name, "nvptx", "e")
    assert prepared.isascii()
    assert prepared.count("\n") == source.count(b"\n")
