"""llc for NVPTX, made of llvmlite: `llc [FLAG...] [FILE]`."""

from __future__ import annotations

import codecs
import os
import re

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.tools import files, helpers
from ptxprobe.tools.call import Call
from ptxprobe.tools.llc import flags as llc_flags
from ptxprobe.tools.llc.probe import built_in
from ptxprobe.tools.native import run_native
from ptxprobe.values.outcome import Outcome

# What LLVM only mentions before it carries on with something else than was asked.
_UNKNOWN_TARGET = re.compile(rb"^('.*' is not a recognized (processor|feature))", re.MULTILINE)
_BAD_VALUE = re.compile(rb"^llc: (for the -.* option: .*)", re.MULTILINE)


def run(call: Call) -> Outcome:
    if call.program:
        return run_native(call)
    if not built_in().features:
        raise NotFound(built_in().advice)
    asked = llc_flags.parse(call.arguments)
    if asked.asks_version:
        return Outcome(0, f"LLVM version {built_in().version} (llvmlite)\n".encode())
    if asked.job.cpu == "help" or "+help" in asked.job.features.split(","):
        return helpers.call_once("llc.llvm:describe", timeout=call.timeout)._replace(stdout=b"")
    name, source = files.shown(asked.input), files.read(call, asked.input)
    if source.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BadInput(f"{name} starts with a byte order mark, which llc rejects; save it as ASCII")
    job, cwd = asked.job._replace(source=source, name=name), os.path.abspath(call.cwd)
    helper = helpers.llvm_with_options if job.options else helpers.llvm
    outcome = helpers.call(helper, "llc.llvm:generate", job, cwd, timeout=call.timeout)
    if unknown := _UNKNOWN_TARGET.search(outcome.stderr):
        raise BadInput(
            f"{unknown[1].decode(errors='replace')} in LLVM {built_in().version}; "
            "see `llc -mcpu=help`, or choose a newer llc with --llc"
        )
    if bad := _BAD_VALUE.search(outcome.stderr):
        raise BadInput(bad[1].decode(errors="replace"))
    if asked.is_silent:
        outcome = outcome._replace(stdout=b"")
    return files.deliver(call, asked.output, outcome)
