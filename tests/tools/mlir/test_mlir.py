"""Finding and running MLIR's programs, and what their probe claims."""

import os
import re
import shlex

import pytest

import standin
import support
from compilers import llvm_program, run_native
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.tools import programs
from ptxprobe.tools.call import Call
from ptxprobe.tools.mlir.objects import ptx_in
from ptxprobe.tools.mlir.probe import probe
from ptxprobe.values.outcome import BREAKDOWN, MISTAKE

pytestmark = support.posix_only

SUITE = support.ROOT / "test-suites" / "mlir"
TO_PTX = "--gpu-module-to-binary=format=isa"
TO_CUBIN = "--gpu-module-to-binary=format=bin"


def module(sm):
    kernel = "llvm.func @k() attributes {nvvm.kernel} { llvm.return }"
    return f'gpu.module @m [#nvvm.target<chip = "{sm}">] {{ {kernel} }}\n'


def wrapper(path, body='exec $OPT "$@"'):
    return str(support.script(path, f"OPT={shlex.quote(llvm_program('mlir-opt'))}\n{body}"))


def call(word, *arguments, stdin=None, program=None, path=""):
    source = (stdin or module("sm_80")).encode()
    program = program or llvm_program("mlir-opt")
    return support.call_tool(word, Call(arguments, source, env={"PATH": path}, program=program))


def test_features_follow_what_it_compiles():
    features = probe(llvm_program("mlir-opt")).features
    assert {"mlir-22", "mlir-ge-21", "mlir-translate", "mlir-starts-ptxas"} <= features
    assert features.isdisjoint({"mlir-21", "mlir-ge-23", "mlir-isa-9.9"})
    for sm, is_known in (("sm_80", True), ("sm_121f", True), ("sm_107", False)):
        made = run_native("mlir-opt", [TO_PTX], module(sm).encode())
        assert (made.returncode == 0 and not made.stderr) == is_known
        assert (f"mlir-{sm}" in features) == is_known


def test_the_bug_is_probed_and_not_taken_from_the_version(tmp_path):
    real = probe(llvm_program("mlir-opt"))
    mend = "s/__dynamic_shmem__0;/__dynamic_shmem__0[];/"
    mended = probe(wrapper(tmp_path / "mlir-opt", f'$OPT "$@" | sed {shlex.quote(mend)}'))
    assert mended.version == real.version
    assert "mlir-bug-dynamic-shared" in real.features - mended.features


def test_the_expected_failure_passes_once_the_array_is_external():
    test = SUITE / "gpu" / "dynamic-shared-memory.mlir"
    lowering = ["--lower-affine", "--convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv"]
    lowered = run_native("mlir-opt", [test, *lowering, "--reconcile-unrealized-casts"], b"").stdout
    mended = lowered.replace(b"global internal", b"global external")
    [ptx] = ptx_in(
        run_native("mlir-opt", ["--nvvm-attach-target=chip=sm_75", TO_PTX], mended).stdout
    )
    assert run_native("FileCheck", [test], ptx).returncode == 0
    launched = support.call_tool("%cpu-run", Call((str(test),), ptx, ptxas=support.newest()))
    assert [check.kind for check in launched.checks if check.subject] == ["interpreted"]


def test_the_newest_that_has_nvptx_wins(tmp_path, monkeypatch):
    wrapper(tmp_path / "mlir-opt", '$OPT "$@" | sed "s/LLVM version 22/LLVM version 19/"')
    newest = wrapper(tmp_path / "mlir-opt-22")
    wrapper(tmp_path / "mlir-opt-99", "echo LLVM version 99.0.0")
    monkeypatch.setattr(programs, "_folders", lambda: [str(tmp_path)])
    assert probe(None).path == newest
    assert probe(str(tmp_path / "mlir-opt")).version.startswith("19.")


def test_a_choice_that_does_not_work_is_an_error(tmp_path):
    assert not probe("none").features
    with pytest.raises(NotFound, match="--mlir"):
        probe("no-such-mlir-opt")
    with pytest.raises(BrokenTool, match="not an mlir-opt with the NVPTX back end"):
        probe(llvm_program("llc"))
    with pytest.raises(BrokenTool, match="SIGSEGV"):
        probe(wrapper(tmp_path / "crashes", "kill -SEGV $$"))


def test_with_none_the_advice_says_what_to_install(monkeypatch):
    monkeypatch.setattr(programs, "_folders", list)
    report = probe(None)
    assert not report.features
    assert "install Debian's mlir-22-tools" in report.advice


def test_the_translator_is_that_of_the_same_build(tmp_path):
    (tmp_path / "mlir-opt").symlink_to(llvm_program("mlir-opt"))
    support.script(tmp_path / "mlir-translate", "echo of another release")
    source = "llvm.func @f()"
    linked = call(
        "mlir-translate", "--mlir-to-llvmir", stdin=source, program=str(tmp_path / "mlir-opt")
    )
    assert "declare void @f()" in linked.text
    alone = probe(wrapper(tmp_path / "alone" / "mlir-opt"))
    assert "mlir-translate" not in alone.features
    assert "no mlir-translate beside" in alone.advice


@pytest.mark.parametrize(
    ("word", "argument"),
    [
        ("mlir-opt", "--no-such-pass"),
        ("mlir-opt", "--pass-pipeline=builtin.module(no-such-pass)"),
        ("mlir-opt", "--nvvm-attach-target=chips=sm_80"),
        ("mlir-opt", "--gpu-module-to-binary=format=cubbin"),
        ("mlir-opt", "absent.mlir"),
        ("mlir-translate", "--mlir-to-nothing"),
        ("mlir-translate", "-"),
    ],
)
def test_a_mistake_in_the_line_is_no_refusal(word, argument):
    assert call(word, argument).fault.kind == MISTAKE


def test_only_an_answer_about_the_input_is_a_refusal(tmp_path):
    old = os.path.dirname(support.toolkit("11.8"))
    for refused in (
        call("mlir-opt", stdin="no.such.operation"),
        call("mlir-opt", TO_CUBIN, stdin=module("sm_100"), path=old),
    ):
        assert refused.rejected
        assert not refused.fault
    assert call("mlir-opt", TO_CUBIN, path=old).ok
    support.script(tmp_path / "ptxas", "kill -SEGV $$")
    assert call("mlir-opt", TO_CUBIN, path=str(tmp_path)).fault.kind == BREAKDOWN


def test_a_byte_order_mark_is_named(tmp_path):
    marked = support.write(tmp_path / "marked.mlir", "\ufeff" + module("sm_80"))
    assert "byte order mark" in call("mlir-opt", str(marked)).text
    assert "byte order mark" in call("mlir-opt", stdin="\ufeff").text
    assert "byte order mark" not in call("mlir-opt", stdin="\u00e9").text


def test_a_refusal_can_be_expected_although_it_leaves_no_ptx(tmp_path):
    lines = f"// XFAIL: *\n// RUN: mlir-opt %s {TO_PTX} | %mlir-ptx | FileCheck %s\n// CHECK: ret\n"
    support.write(tmp_path / "suite" / "refused.mlir", lines + "no.such.operation")
    _, results = support.results(tmp_path / "suite", f"--mlir={llvm_program('mlir-opt')}")
    assert results["refused.mlir"]["status"] == "XFAIL"


def test_each_toolkit_of_a_run_assembles_for_itself(tmp_path):
    line = f"// RUN: mlir-opt %s {TO_CUBIN} -o /dev/null\n"
    support.write(tmp_path / "suite" / "blackwell.mlir", line + module("sm_100"))
    support.write(tmp_path / "suite" / "kepler.mlir", line + module("sm_35"))
    toolkits = [f"--ptxas={support.toolkit(release)}" for release in ("11.8", "13")]
    choice = f"--mlir={llvm_program('mlir-opt')}"
    done = support.cli("test", tmp_path / "suite", choice, *toolkits, "--show-all")
    assert set(re.findall(r"^(PASS|FAIL): suite/(\w+)\.mlir on (\d+)", done.stdout, re.M)) == {
        ("FAIL", "blackwell", "11"),
        ("PASS", "blackwell", "13"),
        ("PASS", "kepler", "11"),
        ("FAIL", "kepler", "13"),
    }


@pytest.mark.parametrize(
    ("device", "release", "switched_on"),
    [
        ("90", "12.4", "runner tensor_core sm80 sm90"),
        ("90", "13", "runner sm80 sm90"),
        ("90", "11.8", "runner tensor_core sm80"),
        ("75", "12.4", "runner tensor_core"),
        ("", "12.4", ""),
    ],
)
def test_the_lines_for_an_mlir_tree_set_its_switches(tmp_path, device, release, switched_on):
    page = (support.ROOT / "docs" / "adopting.md").read_text("utf-8")
    [lines] = re.findall(r"```python title=mlir/test/lit.cfg.py\n(.*?)```", page, re.DOTALL)
    switches = {
        "runner": "enable_cuda_runner",
        **{name: f"mlir_run_cuda_{name}_tests" for name in ("tensor_core", "sm80", "sm90")},
    }
    site = (
        "import os, lit.formats\n"
        'config.name, config.suffixes = "MLIR", [".mlir"]\n'
        "config.test_format = lit.formats.ShTest()\n"
        "config.enable_cuda_runner = 1\n"
    )
    support.write(tmp_path / "tree" / "lit.cfg.py", site + lines)
    for folder, switch in switches.items():
        local = f"config.unsupported = not config.{switch}\n"
        support.write(tmp_path / "tree" / folder / "lit.local.cfg", local)
        test = f"// RUN: ptxas --version | grep 'release {release}'\n"
        support.write(tmp_path / "tree" / folder / "k.mlir", test)
    gpu = standin.StandIn(tmp_path, devices=device)
    done = support.lit(tmp_path / "tree", "-j1", f"-Dptxas={support.toolkit(release)}", env=gpu.env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert set(re.findall(r"^PASS: MLIR :: (\w+)/", done.stdout, re.M)) == set(switched_on.split())
