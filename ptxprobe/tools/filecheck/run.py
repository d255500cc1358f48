"""`FileCheck CHECK-FILE [FLAG...]`: LLVM's program, or else the built-in one."""

from __future__ import annotations

import os
import shlex

from ptxprobe.tools.call import Call
from ptxprobe.tools.filecheck.native import check_natively
from ptxprobe.values.checks import MATCHED, Check
from ptxprobe.values.outcome import Outcome


def run(call: Call) -> Outcome:
    options = (os.environ if call.env is None else call.env).get("FILECHECK_OPTS", "")
    if call.program:
        outcome = check_natively(call, options)
    else:
        from ptxprobe.tools.filecheck.builtin.run import check_here

        outcome = check_here(call._replace(arguments=(*shlex.split(options), *call.arguments)))
    has_answered = outcome.status in (0, 1) and not outcome.fault and not outcome.timed_out
    is_question = {"--version", "-version", "--help", "-help"}.intersection(call.arguments)
    return (
        outcome._replace(checks=(Check(MATCHED),)) if has_answered and not is_question else outcome
    )
