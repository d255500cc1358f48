"""What lint says of llc's flags, and of the compilers that start ptxas themselves."""

# A table of commands reads best with one on each line.
# ruff: noqa: E501

import pytest
from lint_samples import LLC, errors, fixed, review, when

from ptxprobe.lint import toolkit_sets

MODULE = '\ngpu.module @k [#nvvm.target<chip = "sm_90", features = "+ptx83">] {}'
PIPELINE = "mlir-opt %s -gpu-lower-to-nvvm-pipeline"


@pytest.mark.parametrize(
    "text",
    [
        f"RUN: {LLC} -mcpu=sm_90 -mattr=@ | FileCheck %s",
        when("ptxas-sm_90", f"{LLC} -mcpu=sm_90 -mattr=+foo,@ | %ptxas-verify -arch=sm_90"),
        "RUN: %clang_cc1 -triple nvptx64 -target-cpu sm_90 -target-feature @ -S %s",
        f'RUN: {PIPELINE}="cubin-chip=sm_90 cubin-features=@ cubin-format=isa"',
    ],
)
def test_an_isa_below_its_sms_lowest_is_raised_as_older_llvms_did(text):
    assert errors(text.replace("@", "+ptx70")) == ["low-isa"]
    assert fixed(text.replace("@", "+ptx70")) == text.replace("@", "+ptx78")


@pytest.mark.parametrize(
    "command",
    [
        f"not {LLC} -mcpu=sm_90 -mattr=+ptx70 2>&1 | FileCheck %s",
        f"{LLC} -mcpu=sm_90 -mattr=+ptx70,+ptx80",
        f"{LLC} -mcpu=sm_90 -mattr=+ptx70 %{{more}}",
        "opt %s -mcpu=sm_90 -mattr=+ptx70",
        "%clang_cc1 -triple nvptx64 -target-cpu sm_90 -target-feature +ptx70 -emit-llvm %s",
        "%clang_cc1 -triple nvptx64 -target-cpu sm_90 -target-feature +ptx70 -S -verify %s",
    ],
)
def test_a_low_isa_is_fine_where_the_backend_need_not_take_it(command):
    assert errors(f"RUN: {command}") == []


def test_a_low_isa_that_serves_another_sm_too_is_not_raised():
    text = f"DEFINE: %{{llc}} = {LLC} -mattr=+ptx70\nRUN: %{{llc}} -mcpu=sm_80\nRUN: %{{llc}} -mcpu=sm_90"
    assert (errors(text), fixed(text)) == (["low-isa"], text)


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("RUN: llc < %s -@ | FileCheck %s", "nvptx"),
        ("RUN: opt -S %s | llc --@ -o - && llc %s -@", "nvptx"),
        ('RUN: llc %s -@\ntarget triple = "nvptx64-nvidia-nvcl"', "nvptx-nvidia-nvcl"),
    ],
)
def test_march_becomes_the_triple_that_it_stood_for(text, triple):
    assert fixed(text.replace("@", "march nvptx"), "march") == text.replace(
        "@", f"mtriple={triple}"
    )


@pytest.mark.parametrize(
    "command",
    [
        "opt %s -march=nvptx64",
        "llc %S/Inputs/other.ll -march=nvptx64",
        "opt -mtriple=nvptx64--nvcl %s | llc -march=nvptx",
        "llc %s %{flags} -march=nvptx64",
        "llc %s -march=nvptx64\ndefine void @variadic(i32 %count, ...) { ret void }",
        "llc %s -march=nvptx64\ndeclare float @sqrtf(float)",
    ],
)
def test_march_stays_where_mtriple_might_give_other_code(command):
    assert [finding.rule for finding in review(f"RUN: {command}").findings] == ["march"]
    assert fixed(f"RUN: {command}", "march") == f"RUN: {command}"


@pytest.mark.parametrize(
    ("text", "failing"),
    [
        ("RUN: mlir-opt %s --gpu-module-to-binary | FileCheck %s" + MODULE, "11.7-12.2"),
        ('RUN: mlir-opt %s -gpu-module-to-binary\n#t = #nvvm.target<chip = "sm_70">\ngpu.module @k [#t] {}', "13.0-13.5"),
        (f'RUN: {PIPELINE}="cubin-chip=sm_90a cubin-features=+ptx80" | mlir-runner', "11.7-11.8"),
        (f"RUN: {PIPELINE} | mlir-runner", "13.0-13.5"),
        (f"RUN: {PIPELINE}=\"cubin-chip=sm_80 ptxas-cmd-options='-v -Ofc=mid'\"", "11.7-12.8"),
        ("RUN: mlir-opt %s -pass-pipeline='builtin.module(nvvm-attach-target{chip=sm_100},gpu-module-to-binary)'", "11.7-12.6"),
        ("RUN: mlir-opt %s --nvvm-attach-target=chip=sm_89 | mlir-opt --gpu-module-to-binary=format=bin", "11.7"),
        ("RUN: %clang -c %s --offload-arch=sm_70", "13.0-13.5"),
        ("RUN: %clangxx -c %s --cuda-gpu-arch=sm_70 --cuda-gpu-arch=sm_90", "11.7, 13.0-13.5"),
        ("RUN: clang -c %s --offload-arch=sm_80 --cuda-feature=+ptx83", "11.7-12.2"),
        ("RUN: %clang -c %s --offload-arch=sm_80 -Xcuda-ptxas -Ofc=mid", "11.7-12.8"),
        ("RUN: %clang -c %s --target=nvptx64-nvidia-cuda -march=sm_100", "11.7-12.6"),
    ],
)  # fmt: skip
def test_a_compiler_that_assembles_is_judged(text, failing):
    found = review(text)
    toolkits = 0
    for finding in found.findings:
        toolkits |= finding.toolkits
    assert (len(found.commands), toolkit_sets.described(toolkits)) == (1, failing)


@pytest.mark.parametrize(
    "text",
    [
        "RUN: mlir-opt %s --gpu-module-to-binary=format=isa" + MODULE,
        "RUN: mlir-opt %s --convert-gpu-to-nvvm" + MODULE,
        "RUN: mlir-opt %s --gpu-module-to-binary\n// sm_70\ngpu.module @k [#rocdl.target] {}",
        "RUN: %clang -### -c %s --offload-arch=sm_70",
        "RUN: %clang -S %s --cuda-device-only --offload-arch=sm_70",
        "RUN: %clang -c %s --cuda-host-only --offload-arch=sm_70",
        "RUN: %clang -c %s --offload-arch=gfx90a -nocudalib",
    ],
)
def test_a_compiler_that_starts_no_ptxas_is_no_command(text):
    assert review(text)[1:3] == ((), ())


@pytest.mark.parametrize(
    ("name", "command", "reason"),
    [
        ("t.mlir", f'{PIPELINE}="cubin-format=%format"', "a substitution hides its format"),
        ("t.mlir", f'{PIPELINE}="cubin-chip=%chip"', "cannot tell its SM, ISA"),
        ("t.cu", "%clang -c %s", "cannot tell its SM, ISA"),
        ("t.cu", "not %clang -c %s --offload-arch=sm_70", "it is meant to fail"),
    ],
)
def test_a_compiler_that_cannot_be_judged_is_counted(name, command, reason):
    found = review(f"RUN: {command}", name=name)
    assert (found.findings, [each.blind_spot for each in found.commands]) == ((), [reason])


def test_a_compilers_guard_names_each_of_its_sms_and_none_is_replaced():
    command = "%clang -c %s --offload-arch=sm_70 --offload-arch=sm_90"
    assert fixed(when("ptxas", command)) == when("ptxas-sm_70 && ptxas-sm_90", command)
    assert review(when("ptxas-sm_70 && ptxas-sm_90", command)).offers == ()
