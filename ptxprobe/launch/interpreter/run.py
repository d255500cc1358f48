"""Hold a module to a plan on the interpreter."""

from __future__ import annotations

import hashlib
import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ptxprobe.errors import BadInput
from ptxprobe.launch import arrays
from ptxprobe.launch.executor import hold
from ptxprobe.launch.interpreter.device import SimulatedDevice
from ptxprobe.launch.interpreter.grid import STEP_COST, WORK_LIMIT, Unknowns
from ptxprobe.launch.interpreter.stops import Hazard, InvalidPtx, NotModelled, OutOfTime, Stop
from ptxprobe.launch.plan import Launch, Plan
from ptxprobe.launch.results import Execution, Verdict
from ptxprobe.ptx.parser import parse
from ptxprobe.ptx.syntax import Item

_VERDICTS = {
    Hazard: Verdict.HAZARD,
    NotModelled: Verdict.UNSUPPORTED,
    InvalidPtx: Verdict.INVALID,
    OutOfTime: Verdict.TIMEOUT,
}
# Undefined bytes are at first -1 or NaN. These make them zero, and large as any type.
_OTHER_BYTES = (0x00, 0x7B)
_NO_ANSWER = (Verdict.UNSUPPORTED, Verdict.TIMEOUT, Verdict.INVALID)


class _Pass(NamedTuple):
    execution: Execution
    results: list[list[object]]
    """All that each launch showed of itself."""
    most_work: int = 0


def interpret(ptx: bytes, plan: Plan, timeout: float = math.inf) -> Execution:
    """Run the launches up to the first that does not hold. `launched` counts those that did.

    The plan must fit the module (see `signatures.check_plan`). `timeout` is for all of it.
    """
    try:
        items = parse(ptx)
    except BadInput as error:
        return Execution(Verdict.INVALID, f"{plan.name}: in the PTX, {error}")
    deadline, unknowns = time.monotonic() + timeout, Unknowns()
    base = _run(ptx, items, plan, unknowns, deadline, WORK_LIMIT)
    if not unknowns.seen or base.execution.verdict in _NO_ANSWER:
        return base.execution
    # A run that needs far more work has been led astray by the other bytes, which is the answer.
    limit = 4 * base.most_work + 10_000 * STEP_COST

    def first_change(byte: int, sites: list[int]) -> int | None:
        again = _run(ptx, items, plan, Unknowns(byte, frozenset(sites)), deadline, limit)
        if again.execution.verdict is Verdict.TIMEOUT:
            raise OutOfTime(again.execution.message)
        pairs = enumerate(zip(base.results, again.results, strict=False))
        return next((index for index, (one, other) in pairs if one != other), None)

    try:
        return _with_dependence(plan, base.execution, unknowns.seen, first_change)
    except OutOfTime as stop:
        return Execution(Verdict.TIMEOUT, stop.cause)


def _with_dependence(
    plan: Plan,
    execution: Execution,
    accounts: dict[int, str],
    first_change: Callable[[int, list[int]], int | None],
) -> Execution:
    """Make it a hazard if other bytes for the undefined values change a launch's result."""
    sites = list(accounts)
    for byte in _OTHER_BYTES:
        if (index := first_change(byte, sites)) is None:
            continue
        harmless, harmful = 0, len(sites)
        while harmful - harmless > 1:
            middle = (harmless + harmful) // 2
            if first_change(byte, sites[:middle]) is None:
                harmless = middle
            else:
                harmful = middle
        cause = f"the result depends on an undefined value: {accounts[sites[harmless]]}"
        message = _located(plan, plan.launches[index], cause)
        return Execution(Verdict.HAZARD, message, index, execution.stdout, execution.stderr)
    return execution


def _run(
    ptx: bytes, items: tuple[Item, ...], plan: Plan, unknowns: Unknowns, deadline: float, limit: int
) -> _Pass:
    try:
        with np.errstate(all="ignore"):
            device = SimulatedDevice(ptx, items, plan, unknowns, deadline, limit)
    except Stop as stop:
        return _Pass(Execution(_VERDICTS[type(stop)], f"{plan.name}: {stop.cause}"), [])
    except ValueError as error:  # A .npy file has changed since the plan was read.
        raise BadInput(f"{plan.name}: {error}") from None
    verdict, message, held = Verdict.OK, "", 0
    results: list[list[object]] = []
    for launch in plan.launches:
        try:
            with np.errstate(all="ignore"):
                verdict, message = hold(device, plan, launch)
        except Stop as stop:
            verdict, message = _VERDICTS[type(stop)], _located(plan, launch, stop.cause)
        results.append([verdict, message, bool(unknowns.seen) and _shown_by(device, launch)])
        if verdict is not Verdict.OK:
            break
        held += 1
    returned = plan.returned if verdict is Verdict.OK else ()
    buffers = {name: device.read(name, 0, plan.buffers[name].size) for name in returned}
    results[-1].append(buffers)
    printed = bytes(device.stdout), bytes(device.stderr)
    execution = Execution(verdict, message, held, *printed, buffers)
    return _Pass(execution, results, device.most_work)


def _located(plan: Plan, launch: Launch, cause: str) -> str:
    return f"{plan.name}:{launch.line}: in {launch.kernel}, {cause}"


def _shown_by(device: SimulatedDevice, launch: Launch) -> bytes:
    """A digest of what was printed, and of the values that the launch's EXPECT lines look at."""
    digest = hashlib.sha256(device.stdout)
    for _, buffer, start, array, _ in launch.expectations:
        data = device.read(buffer, start * array.element.size, array.size)
        values = np.frombuffer(data, arrays.bits_type(array.element))
        digest.update(np.where(arrays.contents(array).is_any, 0, values).tobytes())
    return digest.digest()
