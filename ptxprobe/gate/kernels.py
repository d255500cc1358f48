"""List how one build of a module differs from another, kernel by kernel."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.gate.modules import pair_kernels
from ptxprobe.values.kernels import FunctionResources, Kernel
from ptxprobe.verify.diagnostics import diagnostics_in
from ptxprobe.verify.results import Assembly

BROKEN = "no-longer-builds"
GONE = "gone"
SPILLS = "more-spills"
STACK = "more-stack"
OCCUPANCY = "lower-occupancy"
WARNING = "new-warning"
MORE_REGISTERS = "more-registers"
"""Only with a tolerance for registers. Otherwise any change in them is REGISTERS."""
REGISTERS = "other-registers"
RESOURCES = "other-resources"
CODE = "other-code"
MENDED = "now-builds"
NEW = "new"

REGRESSIONS = (SPILLS, STACK, OCCUPANCY, WARNING, MORE_REGISTERS)
WORST_FIRST = (BROKEN, GONE, *REGRESSIONS, REGISTERS, RESOURCES, CODE, MENDED, NEW)

_NUMBERS = ("registers", "spill_stores", "spill_loads", "stack", "shared", "constant")


class Tolerances(NamedTuple):
    """How much worse a kernel may become before that is a regression."""

    spills: float = 0
    """Bytes, of stores and of loads each."""
    stack: float = 0
    """Bytes."""
    occupancy: float = 0
    """Percentage points."""
    registers: float = math.inf


class KernelDifference(NamedTuple):
    """One kernel, or one whole module, that is not as it was."""

    kind: str
    """The worst thing that happened to it."""
    before: Assembly | None
    after: Assembly | None
    kernel: str = ""
    """The kernel or device function; empty if it is about the whole module."""
    detail: str = ""
    """Every number that changed, in a line."""
    size: float = 0
    """How large it is, beside others of its kind."""

    @property
    def module(self) -> Assembly:
        """The later build, if there is one."""
        module = self.after or self.before
        assert module
        return module


def differences_between(
    old: Assembly | None, new: Assembly | None, tolerances: Tolerances, *, has_kernels: bool = True
) -> Iterator[KernelDifference]:
    """Without `has_kernels`, the kernels of `old` are unknown, and are not compared."""
    if not (old and new):
        module = old or new
        if module and module.ok:
            yield KernelDifference(GONE if old else NEW, old, new, size=len(module.kernels))
    elif old.ok and not new.ok:
        yield KernelDifference(BROKEN, old, new, "", new.verdict, len(old.kernels))
    elif new.ok and not old.ok:
        yield KernelDifference(MENDED, old, new, "", f"was {old.verdict}", len(new.kernels))
    elif new.ok:
        for warning in _new_warnings(old.message, new.message):
            yield KernelDifference(WARNING, old, new, "", warning)
        if has_kernels:
            yield from _in_kernels(old, new, tolerances)


def percent(share: float | None) -> str:
    return "" if share is None else f"{share * 100:.3g}%"


def _new_warnings(before: str, after: str) -> list[str]:
    """Each warning that `after` has more often than `before`, once."""
    if after == before:
        return []
    old, new = ([w for w in diagnostics_in(log) if w.is_warning] for log in (before, after))
    gained = Counter(each.identity for each in new) - Counter(each.identity for each in old)
    return list({each.identity: each.body for each in new if each.identity in gained}.values())


def _in_kernels(old: Assembly, new: Assembly, tolerances: Tolerances) -> Iterator[KernelDifference]:
    if old.constant != new.constant:
        detail = f"constant {old.constant} -> {new.constant}"
        yield KernelDifference(RESOURCES, old, new, "", detail, abs(new.constant - old.constant))
    for was, now in pair_kernels(old.kernels, new.kernels) if old.kernels != new.kernels else ():
        if was and now:
            if change := kernel_change(was, now, tolerances):
                yield KernelDifference(change[0], old, new, now.name, *change[1:])
        elif kernel := was or now:
            yield KernelDifference(GONE if was else NEW, old, new, kernel.name)
    # A function that uses no stack is not recorded, so a missing one counts as all zeros.
    for before, after in pair_kernels(old.functions, new.functions):
        name = (after or before or FunctionResources("")).name
        if change := kernel_change(_as_kernel(before), _as_kernel(after), tolerances):
            yield KernelDifference(change[0], old, new, name, *change[1:])


def _as_kernel(function: FunctionResources | None) -> Kernel:
    _, stores, loads, stack = function or FunctionResources("")
    return Kernel("", 0, stores, loads, stack, 0, 0, "")


def kernel_change(
    old: Kernel, new: Kernel, tolerances: Tolerances
) -> tuple[str, str, float] | None:
    """The kind, detail and size of the difference between two builds of a kernel, if any."""
    numbers = ((name, getattr(old, name), getattr(new, name)) for name in _NUMBERS)
    phrases = [f"{name.replace('_', ' ')} {a} -> {b}" for name, a, b in numbers if a != b]
    points = 0.0
    if old.occupancy != new.occupancy:
        was, now = (percent(kernel.occupancy) or "unknown" for kernel in (old, new))
        phrases.append(f"occupancy {was} -> {now}")
        if old.occupancy is not None and new.occupancy is not None:
            points = round(100 * (old.occupancy - new.occupancy), 2)
    if not phrases:
        return (CODE, "", 0) if old.code != new.code else None
    spills = max(new.spill_stores - old.spill_stores, new.spill_loads - old.spill_loads)
    registers = new.registers - old.registers
    worsenings = (
        (SPILLS, spills, tolerances.spills),
        # Spills live on the stack, so those that are tolerated may take room there.
        (STACK, new.stack - old.stack, tolerances.stack + max(spills, 0)),
        (OCCUPANCY, points, tolerances.occupancy),
        (MORE_REGISTERS, registers, tolerances.registers),
        (REGISTERS, abs(registers), 0),
    )
    worst = ((kind, size) for kind, size, tolerated in worsenings if size > tolerated)
    kind, size = next(worst, (RESOURCES, 0))
    return kind, ", ".join(phrases), size
