"""`%cpu-run`: PTX on stdin is interpreted, and held against FILE's comments.

It takes the arguments of `%gpu-run`. Flags for ptxas, and a GPU's timeout, change nothing here.
"""

from __future__ import annotations

import importlib.util
import math

from ptxprobe.errors import NO_ANSWER
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution, Verdict
from ptxprobe.tools.call import Call
from ptxprobe.tools.cpu.memo import remembered
from ptxprobe.tools.launching import check_module, check_only, read_request
from ptxprobe.values.checks import INTERPRETED, SKIPPED, Check
from ptxprobe.values.outcome import UNSUPPORTED, Fault, Outcome

NO_NUMPY = "the interpreter needs numpy; install ptxprobe's `cpu` extra"


def run(call: Call) -> Outcome:
    plan, flags, _, only_checks = read_request(call)
    if only_checks:
        return check_only(call.stdin, plan, flags)
    check_module(call.stdin, plan, flags)
    execution = _interpret(call.stdin, plan, call.timeout)
    held, rest = plan.launches[: execution.launched], plan.launches[execution.launched :]
    outcome = Outcome(
        int(execution.verdict is not Verdict.OK),
        execution.stdout,
        execution.diagnostics.encode(errors="backslashreplace"),
        timed_out=execution.verdict is Verdict.TIMEOUT,
        checks=tuple(Check(INTERPRETED, each.kernel) for each in held),
    )
    if execution.verdict is not Verdict.UNSUPPORTED:
        return outcome
    # With no place in it, so that a summary can group the launches that have one cause.
    note = execution.message.partition("\n")[0].removeprefix(f"{plan.name}:").partition(" ")[2]
    note = note.removeprefix(f"in {rest[0].kernel}, ")
    skipped = (Check(SKIPPED, each.kernel, note=note) for each in rest)
    fault = Fault(UNSUPPORTED, f"cpu-run: {note}")
    return outcome._replace(status=NO_ANSWER, checks=(*outcome.checks, *skipped), fault=fault)


def interpret_module(ptx: bytes, plan: Plan, timeout: float = math.inf) -> Execution:
    """Hold `ptx` to the plan on the interpreter. `launched` counts the launches that held.

    What it cannot run has the verdict `unsupported`. Raises BadInput for a mistake in the plan.
    """
    check_module(ptx, plan)
    return _interpret(ptx, plan, timeout)


def _interpret(ptx: bytes, plan: Plan, timeout: float) -> Execution:
    if not importlib.util.find_spec("numpy"):
        return Execution(Verdict.UNSUPPORTED, f"{plan.name}: {NO_NUMPY}")

    def afresh(nameless: Plan) -> Execution:
        from ptxprobe.launch.interpreter.run import interpret

        return interpret(ptx, nameless, timeout)

    return remembered(ptx, plan, afresh)
