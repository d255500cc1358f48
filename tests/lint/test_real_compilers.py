"""Whether clang and mlir-opt really start ptxas, and for which SMs, against what lint reads."""

import os
import re
import shlex

import pytest

import support
from ptxprobe.lint.cases import read_test

CUDA = "__attribute__((device)) int one() { return 1; }\n"
MLIR = """
module attributes {gpu.container_module} {
  gpu.module @kernels @TARGETS {
    llvm.func @kernel() attributes {gpu.kernel} { llvm.return }
  }
}
"""
TWO_TARGETS = '[#nvvm.target<chip = "sm_70">, #nvvm.target<chip = "sm_90", features = "+ptx80">]'
CLANG = "clang %s -nogpuinc -nogpulib --cuda-path=none --cuda-feature=+ptx80"
TO_BINARY = "--gpu-module-to-binary=format=bin"
PIPELINE = "mlir-opt %s --gpu-lower-to-nvvm-pipeline"


@support.posix_only
@pytest.mark.parametrize(
    ("command", "targets", "sms"),
    [
        (f"{CLANG} -c --cuda-device-only --offload-arch=sm_70,sm_90", "", "sm_70 sm_90"),
        (f"{CLANG} -S --cuda-device-only --offload-arch=sm_70", "", ""),
        (f"{CLANG} -c --cuda-host-only --offload-arch=sm_70", "", ""),
        (f"{CLANG} -c -emit-llvm --cuda-device-only --offload-arch=sm_70", "", ""),
        (f"mlir-opt %s {TO_BINARY}", TWO_TARGETS, "sm_70 sm_90"),
        ("mlir-opt %s --gpu-module-to-binary=format=isa", TWO_TARGETS, ""),
        (f"mlir-opt %s --nvvm-attach-target {TO_BINARY}", "", "sm_50"),
        (f"{PIPELINE}='cubin-chip=sm_89 cubin-features=+ptx78 cubin-format=bin'", "", "sm_89"),
    ],
)
def test_lint_sees_the_ptxas_calls_that_a_compiler_makes(command, targets, sms, tmp_path):
    llvm = os.environ.get("PTXPROBE_TEST_LLVM") or support.missing("needs PTXPROBE_TEST_LLVM")
    is_cuda = command.startswith("clang")
    body = CUDA if is_cuda else MLIR.replace("@TARGETS", targets)
    test = support.write(tmp_path / ("t.cu" if is_cuda else "t.mlir"), f"// RUN: {command}\n{body}")
    log, folder = support.write(tmp_path / "log", ""), tmp_path / "bin"
    record = f'echo "$@" >> {shlex.quote(str(log))}; exec "$REAL" "$@"'
    support.script(folder / "ptxas", record, support.toolkit("12.4"))

    program, *arguments = shlex.split(command.replace("%s", test.name))
    env = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "COMPILER_PATH": folder}
    done = support.run(os.path.join(llvm, program), *arguments, env=env, cwd=tmp_path)
    assert done.returncode == 0, done.stderr

    started = re.findall(r"(?:-arch|--gpu-name)[ =](sm_\w+)", log.read_text())
    cases = read_test(test.read_text(), lambda _: None, is_cuda=is_cuda).cases
    assert sorted(started) == sorted(case.demand.given_arch for case in cases) == sms.split()
