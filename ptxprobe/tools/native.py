"""Run one of LLVM's programs for a RUN line, and tell a refusal from a mistake in the line."""

from __future__ import annotations

import re

from ptxprobe.inputs import MODULE_LIMIT
from ptxprobe.process.run import Job, run
from ptxprobe.tools.call import Call
from ptxprobe.values.outcome import MISTAKE, Fault, Outcome

# These programs exit with 1 for bad input and bad usage alike, and only the message differs.
_BAD_USAGE = re.compile(
    r"^\S*: (?:Unknown command line argument|for the -\S+ option: |Too many positional"
    r"|Not enough positional|error: (?:unknown argument|no input files|no such file"
    r"|invalid optimization level|unable to get target|invalid target)).*"
    r"|^.*(?:[Cc]ould not|[Cc]annot) open (?:input|check|output) file.*",
    re.MULTILINE,
)


def run_native(call: Call) -> Outcome:
    """Run `call.program` with the call's arguments."""
    command = (call.program, *call.arguments)
    outcome = run(
        Job(
            command, call.timeout, call.stdin, call.cwd, call.env, MODULE_LIMIT, call.merges_streams
        )
    )
    if outcome.rejected and (complaint := _BAD_USAGE.search(outcome.text)):
        return outcome._replace(fault=Fault(MISTAKE, complaint[0], quote=complaint[0]))
    return outcome
