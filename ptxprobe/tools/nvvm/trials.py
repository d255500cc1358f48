"""Find out what a libnvvm can do by compiling with it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.process.helper import Helper
from ptxprobe.process.run import probe_timeout
from ptxprobe.ptx.header import parse_header
from ptxprobe.toolkits.libraries import libdevice_beside
from ptxprobe.tools import helpers, programs
from ptxprobe.tools.nvvm import cuda_core, libnvvm
from ptxprobe.tools.nvvm.libnvvm import IrFile, Program
from ptxprobe.tools.program_answers import answered
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.report import ToolReport
from ptxprobe.values.target import Target

_HEADER = """\
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-\
f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
"""
_TYPED = "define void @f(i32* %p) { ret void }"
_OPAQUE = "define void @f(ptr %p) { ret void }"
_CALLS_LIBDEVICE = """\
declare i32 @__nv_clz(i32)
define i32 @f(i32 %x) { %y = call i32 @__nv_clz(i32 %x)  ret i32 %y }
"""


def interrogate(library: str, candidates: Sequence[Target]) -> ToolReport:
    """Find out what a libnvvm can do, by having it compile small modules.

    `candidates` are the SMs of its ptxas, which are the only ones that a test can assemble.
    """
    helper = Helper()
    try:
        with ThreadPoolExecutor(1) as beside:
            # Importing cuda.core takes as long as all the rest.
            core_ptx = beside.submit(_through_cuda_core, library, candidates[0])
            return _interrogate(helper, library, candidates, core_ptx)
    finally:
        helper.stop()


def _interrogate(
    helper: Helper, library: str, candidates: Sequence[Target], core_ptx: Future[bytes | None]
) -> ToolReport:
    def answer_of(function: Callable[..., Outcome], *arguments: object) -> Outcome:
        answer = helpers.call(helper, function, library, *arguments, timeout=probe_timeout())
        return answered(library, answer, "ptxas")

    def compiled(program: Program) -> bytes:
        return answer_of(libnvvm.compile_program, program).stdout

    major, minor, *_ = json.loads(answer_of(libnvvm.describe).stdout)
    opaque = {sm: ptx for sm in candidates if (ptx := compiled(_program(_OPAQUE, sm)))}
    typed = {sm: opaque.get(sm) or compiled(_program(_TYPED, sm)) for sm in candidates}
    sms = [sm for sm in candidates if typed[sm]]
    if not sms:
        raise BrokenTool(f"{library} compiles for no SM of this ptxas; reinstall the toolkit")
    isas = sorted({parse_header(typed[sm]).isa for sm in sms})
    majors = [n for n in range(1, major + 1) if compiled(_program(_versioned(n), sms[0]))]
    libdevice = libdevice_beside(library)
    linked = libdevice and compiled(
        _program(_CALLS_LIBDEVICE, sms[0])._replace(libdevice=libdevice)
    )
    abilities = {
        "libdevice": linked and b".extern" not in linked,
        "lto": compiled(_program(_TYPED, sms[0], "-gen-lto")),
        "cuda-core": core_ptx.result() == typed[candidates[0]] != b"",
    }
    endings = [
        *(f"ir-{number}" for number in majors),
        *sms,
        *(f"isa-{isa}" for isa in isas),
        *(f"opaque-{sm}" for sm in opaque),
        *filter(abilities.get, abilities),
    ]
    release = re.search(rb"\bV([0-9]+\.[0-9]+\.[0-9]+)", typed[sms[0]])
    facts = (
        f"NVVM IR {major}.{minor}",
        f"{sms[0]} to {sms[-1]}",
        f"PTX ISA {', '.join(isas)}",
        f"opaque pointers from {min(opaque)}" if opaque else "typed pointers only",
    )
    advice = "" if abilities["cuda-core"] else f"for cuda.core, {programs.INSTALL_EXTRA}"
    version = release[1].decode() if release else ""
    features = programs.features_of("nvvm", endings)
    return ToolReport("nvvm", features, version, library, facts, advice)


def _through_cuda_core(library: str, sm: Target) -> bytes | None:
    program = _program(_TYPED, sm)
    try:
        answer = helpers.call_once(
            cuda_core.compile_apart, library, program, timeout=probe_timeout()
        )
    except NotFound:
        return None
    return answered(f"cuda.core with {library}", answer, "ptxas").stdout


def _program(body: str, sm: Target, *options: str) -> Program:
    arch = f"-arch={sm.replace('sm_', 'compute_')}"
    module = IrFile("probe", (_HEADER + body).encode())
    return Program((module,), (arch, *options), stamp_ir_version=True)


def _versioned(major: int) -> str:
    return f"{_TYPED}\n!nvvmir.version = !{{!0}}\n!0 = !{{i32 {major}, i32 0}}\n"
