"""`%nvvm` and its probe, on real releases of libnvvm."""

import os
import sys
from dataclasses import replace

import pytest

import ptxprobe
import support
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.toolkits.libraries import libdevice_beside, libnvvm_beside
from ptxprobe.tools.call import Call
from ptxprobe.tools.nvvm import probe, run
from support import call_tool

HEADER = """\
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-\
f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
"""
KERNEL = f"""{HEADER}
declare float @__nv_fabsf(float)
define void @put(float* %out, float %x) {{
  %y = call float @__nv_fabsf(float %x)
  %z = fadd float %y, %x
  store float %z, float* %out
  ret void
}}
!nvvm.annotations = !{{!7}}
!7 = !{{void (float*, float)* @put, !"kernel", i32 1}}
"""
STAMP = "--stamp-ir-version"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses the names of Linux libraries")


def nvvm(*flags, release="13", source=KERNEL, sm=80, **options):
    library = libnvvm_beside(support.toolkit(release))
    arguments = (f"-arch=compute_{sm}", *flags)
    return call_tool("%nvvm", Call(arguments, source.encode(), program=library, **options))


@pytest.mark.parametrize("release", ["11.8", "12.4", "13.0"])
@pytest.mark.parametrize("route", [(), ("--cuda-core",)])
def test_each_toolkits_own_library_compiles_and_keeps_no_state(release, route):
    plain = nvvm(STAMP, *route, release=release)
    assert f"release {release}," in plain.text
    assert ".entry put(" in plain.text
    assert b"\0" not in plain.stdout
    assert "add.ftz.f32" in nvvm(STAMP, *route, "-ftz=1", release=release).text
    assert nvvm(STAMP, *route, release=release) == plain


@pytest.mark.parametrize("route", [(), ("--cuda-core",)])
def test_libdevice_or_another_module_defines_a_function(route, tmp_path):
    assert ".extern" in nvvm(STAMP, *route).text
    assert "abs.f32" in nvvm(STAMP, *route, "--libdevice").text
    definition = "define float @__nv_fabsf(float %x) { ret float 2.0 }"
    support.write(tmp_path / "other.ll", HEADER + definition)
    assert "0f40000000" in nvvm(STAMP, *route, "--link", "other.ll", cwd=str(tmp_path)).text


def test_files_start_at_the_calls_folder(tmp_path):
    support.write(tmp_path / "in.ll", KERNEL.replace("\n", "\r\n"))
    outcome = nvvm(STAMP, "--verify", "in.ll", "-o", "out", source="", cwd=str(tmp_path))
    assert (outcome.status, outcome.stdout) == (0, b"")
    assert (tmp_path / "out").read_bytes() == nvvm(STAMP).stdout


def test_lto_output_is_not_ptx():
    outcome = nvvm(STAMP, "-gen-lto")
    assert outcome.ok and outcome.stdout
    assert b".entry" not in outcome.stdout


def test_a_stamp_leaves_a_modules_own_version_alone():
    old = f"{KERNEL}!nvvmir.version = !{{!0}}\n!0 = !{{i32 1, i32 6}}\n"
    assert nvvm(STAMP, source=old, release="11.8").ok
    assert "NVVM_ERROR_IR_VERSION_MISMATCH" in nvvm(STAMP, source=old).text


@pytest.mark.parametrize(
    ("flags", "source", "status", "cause"),
    [
        (["--name", "mine"], "nonsense", 1, "mine"),
        (["--cuda-core"], "nonsense", 1, "expected top-level entity"),
        (["-bogus"], KERNEL, 1, "NVVM_ERROR_INVALID_OPTION"),
        (["--cuda-core", "--symbol", "k=absent"], KERNEL, 1, "absent, which is not a kernel"),
        (["--bogus"], KERNEL, 2, "--bogus"),
        (["--cuda-core", "-bogus"], KERNEL, 2, "-bogus"),
        (["--symbol", "k=put"], KERNEL, 2, "--cuda-core"),
        (["--link", "absent.ll"], KERNEL, 2, "absent.ll"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_failures_say_why(flags, source, status, cause):
    outcome = nvvm(STAMP, *flags, source=source)
    assert (outcome.status, outcome.stdout) == (status, b"")
    assert cause in outcome.text


def test_a_mapped_symbol_is_found():
    assert nvvm(STAMP, "--cuda-core", "--symbol", "k=put").ok


def test_a_library_that_ends_its_process_fails_one_call():
    outcome = nvvm(STAMP, "--verify", release="13.5", sm=100, source=KERNEL.partition("\n")[2])
    assert outcome.crashed
    assert "libnvvm crashed" in outcome.text
    assert nvvm(STAMP).ok


def test_only_the_latest_libraries_keep_a_process():
    children = [run._helper_for(str(n)).start() for n in range(run.MOST_LIBRARIES + 1)]
    alive = [child.popen.poll() is None for child in children]
    for n in range(1, len(children)):
        run._helper_for(str(n)).stop()
    assert alive == [False] + [True] * run.MOST_LIBRARIES


@pytest.mark.parametrize(
    ("release", "held", "absent"),
    [
        ("11.8", "ir-1 sm_35 sm_90 isa-7.8", "ir-2 sm_90a isa-8.0 opaque-sm_90"),
        ("12.9", "ir-2 sm_90a isa-8.8 opaque-sm_100", "ir-1 sm_35 isa-7.8 opaque-sm_90"),
    ],
)
def test_the_probe_tells_releases_apart(release, held, absent):
    ptxas = ptxprobe.probe(support.toolkit(release))
    report = probe.probe(ptxas, None)
    assert (report.version, report.path) == (ptxas.version, libnvvm_beside(ptxas.path))
    names = {name.removeprefix("nvvm-") for name in report.features}
    assert {"nvvm", "libdevice", "lto", "cuda-core", *held.split()} <= names
    assert names.isdisjoint(absent.split())
    code = (
        "import sys, ptxprobe; from ptxprobe.tools.nvvm.probe import probe;"
        "report = probe(ptxprobe.probe(sys.argv[1]), None);"
        "print(len(report.features), {'cuda', 'ptxprobe.process.helper'} & {*sys.modules})"
    )
    assert support.run(sys.executable, "-c", code, ptxas.path).stdout == f"{len(names)} set()\n"


@linux_only
def test_a_missing_or_foreign_library_gives_advice(tmp_path):
    ptxas = replace(ptxprobe.probe(support.toolkit("12.9")), path=str(tmp_path / "bin" / "ptxas"))
    alone = probe.probe(ptxas, None)
    (tmp_path / "nvvm").symlink_to(support.toolkit("12.4").replace("bin/ptxas", "nvvm"))
    foreign = probe.probe(ptxas, None)
    for report in (alone, foreign):
        assert not report.features
        assert "`ptxprobe install 12.9 &&" in report.advice
    assert "is 12.4." in foreign.advice


def test_a_choice_that_does_not_work_is_an_error(tmp_path):
    ptxas = ptxprobe.probe(support.newest())
    assert not probe.probe(ptxas, "none").features
    with pytest.raises(NotFound):
        probe.probe(ptxas, str(tmp_path / "absent"))
    with pytest.raises(BrokenTool, match="cannot load"):
        probe.probe(ptxas, str(support.write(tmp_path / "libnvvm.so", "text")))


@linux_only
@pytest.mark.parametrize(
    ("root", "library", "is_its_own"),
    [
        ("cuda-12.4", "nvvm/lib64/libnvvm.so", True),
        ("nvidia/cuda_nvcc", "nvvm/lib64/libnvvm.so", True),
        ("nvidia/cu13", "lib/libnvvm.so.4", True),
        ("usr/local", "lib/libnvvm.so.4", False),
    ],
)
def test_layouts(root, library, is_its_own, tmp_path):
    ptxas, libnvvm, libdevice = (
        support.write(tmp_path / root / name, "")
        for name in ("bin/ptxas", library, "nvvm/libdevice/libdevice.10.bc")
    )
    os.symlink(ptxas, link := tmp_path / "ptxas")
    expected = str(libnvvm) if is_its_own else None
    assert libnvvm_beside(str(ptxas)) == libnvvm_beside(str(link)) == expected
    assert libdevice_beside(str(libnvvm)) == str(libdevice)
