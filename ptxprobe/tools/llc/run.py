"""`llc [FLAG...] [FILE]`: the chosen program, or else llvmlite's NVPTX back end."""

from __future__ import annotations

import codecs
import os
import re

from ptxprobe.errors import BadInput, Unsupported
from ptxprobe.process import fork
from ptxprobe.process.helper import Helper
from ptxprobe.tools import files, helpers
from ptxprobe.tools.call import Call
from ptxprobe.tools.llc import flags as llc_flags
from ptxprobe.tools.llc import llvm
from ptxprobe.tools.llc.probe import built_in
from ptxprobe.tools.native import run_native
from ptxprobe.values.outcome import Outcome

# What LLVM only mentions before it carries on with something else than was asked.
_UNKNOWN_TARGET = re.compile(rb"^('.*' is not a recognized (processor|feature))", re.MULTILINE)
_BAD_VALUE = re.compile(rb"^llc: (for the -.* option: .*)", re.MULTILINE)
_WELL_FORMED_TARGET = re.compile(rb"'(sm_[0-9]+[af]?|[+-](ptx[0-9]+|sm_[0-9]+[af]?))'")
# llc writes its output in blocks of this size, and its diagnostics at once.
_BLOCK = 4096

# LLVM is not built to run for ever, so now and then it starts afresh.
_helper = Helper(max_calls=5000)
_helper_for_options = _helper if fork.AVAILABLE else Helper(max_calls=1)


def run(call: Call) -> Outcome:
    if call.program:
        return run_native(call)
    if not built_in().features:
        raise Unsupported(built_in().advice)
    asked = llc_flags.parse(call.arguments)
    if asked.asks_version:
        return Outcome(0, f"LLVM version {built_in().version} (llvmlite)\n".encode())
    if asked.job.cpu == "help" or "+help" in asked.job.features.split(","):
        return helpers.call_once(llvm.describe, timeout=call.timeout)._replace(stdout=b"")
    name, source = files.shown(asked.input), files.read(call, asked.input)
    if source.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BadInput(f"{name} starts with a byte order mark, which llc rejects; save it as ASCII")
    job, cwd = asked.job._replace(source=source, name=name), os.path.abspath(call.cwd)
    helper = _helper_for_options if job.options else _helper
    outcome = helpers.call(helper, llvm.generate, job, cwd, timeout=call.timeout)
    if unknown := _UNKNOWN_TARGET.search(outcome.stderr):
        raise (Unsupported if _WELL_FORMED_TARGET.match(unknown[1]) else BadInput)(
            f"{unknown[1].decode(errors='replace')} in LLVM {built_in().version}; "
            "see `llc -mcpu=help`, or choose a newer llc with --llc"
        )
    if bad := _BAD_VALUE.search(outcome.stderr):
        raise BadInput(bad[1].decode(errors="replace"))
    if asked.is_silent:
        outcome = outcome._replace(stdout=b"")
    outcome = files.deliver(call, asked.output, outcome)
    return _merged(outcome) if call.merges_streams else outcome


def _merged(outcome: Outcome) -> Outcome:
    """Both streams as one, in the order in which llc would have written them."""
    if outcome.stderr and len(outcome.stdout) > _BLOCK:
        raise Unsupported(
            "the built-in llc cannot tell where in this much output `2>&1` would put its "
            "diagnostics; keep them apart, or choose a real llc with --llc"
        )
    return outcome._replace(stdout=outcome.stderr + outcome.stdout, stderr=b"")
