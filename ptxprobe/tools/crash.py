"""`not --crash COMMAND...`, which lit leaves to a program that only LLVM's tree has."""

from __future__ import annotations

from ptxprobe.errors import BadInput
from ptxprobe.process import run as process
from ptxprobe.tools.call import Call
from ptxprobe.values.outcome import Outcome


def run(call: Call) -> Outcome:
    if not call.arguments:
        raise BadInput("`not --crash` needs a command")
    outcome = process.run(process.Job(call.arguments, call.timeout, call.stdin, call.cwd, call.env))
    return outcome._replace(status=0 if outcome.crashed else 1)
