"""`%gpu-run`: `launch --ptxas=PATH [--data=DIR] [--check-only] [PTXAS_FLAG...] FILE`, PTX on stdin."""

from __future__ import annotations

import os

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.gpu.comments import read_plan
from ptxprobe.gpu.signatures import check_plan
from ptxprobe.tools.call import Call
from ptxprobe.values.outcome import Outcome


def run(call: Call) -> Outcome:
    data = next((w[7:] for w in call.arguments if w.startswith("--data=")), None)
    files = [word for word in call.arguments if not word.startswith("-")]
    if len(files) != 1:
        raise BadInput("give one file with launch comments, as in `%gpu-run %s`")
    plan = read_plan(os.path.join(call.cwd, files[0]), data and os.path.join(call.cwd, data))
    check_plan(plan, call.stdin)
    if "--check-only" not in call.arguments:
        raise NotFound("only --check-only is available")
    return Outcome(0)
