"""Find an mlir-opt, and ask what its NVPTX back end can do."""

from __future__ import annotations

import functools
import re
from dataclasses import replace

from ptxprobe.errors import BrokenTool
from ptxprobe.tools import programs
from ptxprobe.tools.mlir.run import translator_beside
from ptxprobe.tools.program_answers import query_program
from ptxprobe.values.report import ToolReport
from ptxprobe.values.version import Version

_INSTALL = "install Debian's mlir-22-tools or conda-forge's mlir, or choose an mlir-opt with --mlir"
_SOURCE = b"gpu.module @m { llvm.func @k() attributes {nvvm.kernel} { llvm.return } }\n"
_LIST_TARGETS = ("--nvvm-attach-target=features=+help", "--gpu-module-to-binary=format=isa")
# The complaint names `ptxas`, found or not, unless NVIDIA's assembler library is linked in.
_FAIL_TO_ASSEMBLE = ("--nvvm-attach-target", "--gpu-module-to-binary=format=bin opts=--no-such")

_DYNAMIC_SHARED = b"""
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @k(%to: index, %from: index, %cell: memref<i8>) kernel {
    %bytes = gpu.dynamic_shared_memory : !bytes
    %old = memref.load %cell[] : memref<i8>
    memref.store %old, %bytes[%to] : !bytes
    gpu.barrier
    %new = memref.load %bytes[%from] : !bytes
    memref.store %new, %cell[] : memref<i8>
    gpu.return
  }
}
"""
_TO_PTX = ("--convert-gpu-to-nvvm", "--nvvm-attach-target", "--gpu-module-to-binary=format=isa")
# It should be an `.extern` array. Any other wrong answer is not this bug, and must fail its test.
_ONE_STATIC_BYTE = re.compile(r"\.shared \.align \d+ \.b8 __dynamic_shmem__0;")


def probe(choice: str | None) -> ToolReport:
    if choice == programs.OFF:
        return programs.switched_off("mlir")
    if choice:
        return _interrogate(programs.chosen_program("mlir", choice))
    advice, working = "no mlir-opt was found", []
    for path in programs.installed_programs("mlir-opt"):
        try:
            working.append(_interrogate(path))
        except BrokenTool as error:
            advice = str(error).partition("\n")[0].rstrip(".")
    absent = ToolReport("mlir", advice=f"{advice}; {_INSTALL}")
    return max(working, key=lambda report: Version(report.version), default=absent)


@functools.cache
def _interrogate(path: str) -> ToolReport:
    questions = (_LIST_TARGETS, _FAIL_TO_ASSEMBLE)
    banner, listing, complaint = query_program("mlir", path, *questions, stdin=_SOURCE)
    version = programs.version_in(banner.text, "LLVM")
    sms, isas = programs.targets_in(listing.text), programs.isas_in(listing.text)
    if not (version and sms and isas):
        raise BrokenTool(
            f"{path} is not an mlir-opt with the NVPTX back end; it says {listing.first_line!r}.\n"
            "Build it with NVPTX in LLVM_TARGETS_TO_BUILD, or choose another with --mlir."
        )
    extras, limits = [], []
    if translator_beside(path):
        extras.append("translate")
    else:
        limits.append(f"there is no mlir-translate beside {path}; build or install it there")
    if "`ptxas`" in complaint.text:
        extras.append("starts-ptxas")
    else:
        limits.append("it starts no ptxas; build it with MLIR_ENABLE_NVPTXCOMPILER=OFF")
    if _ONE_STATIC_BYTE.search(query_program("mlir", path, _TO_PTX, stdin=_DYNAMIC_SHARED)[1].text):
        extras.append("bug-dynamic-shared")
    report = programs.compiler_report("mlir", version, sms, isas, extras)
    return replace(report, path=path, advice="; ".join(limits))
