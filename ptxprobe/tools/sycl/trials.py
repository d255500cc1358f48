"""The builds by which a SYCL compiler is probed."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ptxprobe import cache
from ptxprobe.errors import BrokenTool
from ptxprobe.process.run import probe_timeout
from ptxprobe.process.scratch import scratch_folder
from ptxprobe.tools import programs
from ptxprobe.tools.call import Call
from ptxprobe.tools.program_answers import answered, query_program
from ptxprobe.tools.sycl.build import TO_BACK_END, SyclBuild, build
from ptxprobe.tools.sycl.reuse import kept_build, state_of
from ptxprobe.values.report import ToolReport

_SOURCE = Path(__file__).with_name("probe.cpp")
# Reading SYCL's headers takes seconds, where other tools answer in milliseconds.
_PATIENCE = 10
# (3, 5, 7) should give `7, 5, 3`. Any other wrong answer is not this bug, and must fail its test.
_LOST_DIMENSION = re.compile(r"\.reqntid 3, 5(?:, 1)?(?![,\d])")
_VERSION = re.compile(r"(?:Compiler|clang version) ([0-9]+(?:\.[0-9]+){1,2})")


def interrogate(path: str) -> ToolReport:
    """What the compiler `path` can do. Raises BrokenTool if it builds no SYCL for NVIDIA."""
    if os.name == "nt":
        raise BrokenTool(f"{path} cannot be used, since %sycl needs a POSIX shell.\nRun it in WSL.")
    call = Call((str(_SOURCE),), timeout=_PATIENCE * probe_timeout(), program=path)
    sample = kept_build(call)
    if not (answered(path, sample.outcome, "sycl").ok and sample.handovers):
        errors = re.findall(r"error: (.{1,200})", sample.outcome.text)
        reason = f"it says {errors[0]!r}" if errors else "it hands no PTX to ptxas"
        raise BrokenTool(
            f"{path} cannot build SYCL for NVIDIA GPUs; {reason}.\nChoose another with --sycl."
        )
    if not sample.inputs:
        return _describe(call, sample)
    entry = cache.key("sycl", path, state_of(sample.inputs, call.cwd))
    return programs.remembered(entry, lambda: _describe(call, sample))


def _describe(call: Call, sample: SyclBuild) -> ToolReport:
    with scratch_folder() as scratch:
        empty = Path(scratch, "empty.cpp")
        empty.write_text("int main() {}\n")
        listing = _printed(call, str(empty), "--cuda-feature=+help")
        # The driver knows fewer SMs than its back end, and plans a ptxas step for those it does.
        known = programs.targets_in(listing)
        wanted = (word for sm in known for word in (TO_BACK_END, f"--cuda-gpu-arch={sm}"))
        steps = _printed(call, str(empty), "-###", *wanted)
    sms = [sm for sm in known if f'"--gpu-name" "{sm}"' in steps]
    isas = programs.isas_in(listing)
    if not (sms and isas):
        raise BrokenTool(f"{call.program} lists no NVIDIA GPUs.\nChoose another with --sycl.")
    endings = [*sms, *(f"isa-{isa}" for isa in isas)]
    facts = [f"{sms[0]} to {sms[-1]}", f"PTX ISA {isas[0]} to {isas[-1]}"]
    if any(_LOST_DIMENSION.search(handover.ptx) for handover in sample.handovers):
        endings.append("bug-reqntid-3d")
        facts.append("gets .reqntid wrong in three dimensions")
    found = _VERSION.search(query_program("sycl", call.program)[0].text)
    features = programs.features_of("sycl", endings)
    return ToolReport("sycl", features, found[1] if found else "", call.program, tuple(facts))


def _printed(call: Call, *arguments: str) -> str:
    return answered(call.program, build(call._replace(arguments=arguments)).outcome, "sycl").text
