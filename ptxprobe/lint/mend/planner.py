"""Choose the fix for a command that fails, or that a newer `-arch` would keep running.

A command that fails gets the best `-arch` first, since that turns nothing off. What it still
demands goes into its guard, if that guard is there for this command alone, and else into a new
guard around ptxas.
"""

from __future__ import annotations

from functools import cached_property

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.branches import Guard
from ptxprobe.lint.cases import Case
from ptxprobe.lint.conditions import (
    Condition,
    can_hold,
    conjuncts,
    is_ours,
    literals,
    negation,
    renamed,
    written,
)
from ptxprobe.lint.findings import Fix
from ptxprobe.lint.intent import Intent
from ptxprobe.lint.mend.arch import ArchChoice, Arches, dropped_arch
from ptxprobe.lint.mend.dependence import Dependence
from ptxprobe.lint.mend.narrowing import Narrowing, narrowed
from ptxprobe.lint.mend.wrapping import wrapped
from ptxprobe.lint.names import is_release
from ptxprobe.lint.toolkit_sets import NO_PTXAS, Toolkits


class Planner:
    """The fixes for the commands of one test."""

    def __init__(self, intent: Intent, scope: Toolkits) -> None:
        self._intent = intent
        # Whatever the scope, a fix must be right on every toolkit.
        self._machines = toolkit_sets.every() | (scope & NO_PTXAS)
        self.dependence = Dependence(intent.test)
        self._arches = Arches(intent, self.dependence)
        self._refits: dict[tuple[Guard, Condition], Fix | None] = {}

    def arch_for(self, case: Case) -> ArchChoice:
        """The fix for a command that lacks an `-arch`."""
        return self._arches.choice_for(case)

    def for_failure(self, case: Case) -> Fix | None:
        """The fix for a command that runs where it cannot work."""
        guard = self.guard_of(case)
        fix = self.refit(guard, self._intent.meant(guard)) if guard else None
        return fix or self._for_the_command_alone(case)

    def retargeted(self, guard: Guard) -> Fix | None:
        """The fix that frees `guard` from an SM that is gone, by a newer `-arch`."""
        intent, meant = self._intent, self._intent.meant(guard)
        cases = intent.governed_by(guard)
        gone = {f"ptxas-{arch}": "ptxas" for case in cases if (arch := dropped_arch(case.demand))}
        if gone.keys().isdisjoint(conjuncts(meant)):
            return None
        fix = self.refit(guard, renamed(meant, gone), must_widen=True)
        return fix if fix and fix.edits else None

    def refit(self, guard: Guard, base: Condition, *, must_widen: bool = False) -> Fix | None:
        """`guard` as `base` and what its commands demand; None if it is not theirs alone."""
        if (guard, base) not in self._refits:  # Every command under a REQUIRES asks for the same.
            self._refits[guard, base] = self._new_refit(guard, base, must_widen)
        return self._refits[guard, base]

    def _new_refit(self, guard: Guard, base: Condition, must_widen: bool) -> Fix | None:
        intent = self._intent
        twins = intent.twins[guard.text]
        governed = [case for twin in twins for case in intent.governed_by(twin)]
        held = [case for case in governed if case.must_assemble and self.guard_of(case) in twins]
        followers = self.dependence.guards_to_narrow_with(twins, held) if held else None
        if followers is None:
            return None
        faults = intent.name_faults.get(guard, ())
        floors = tuple(fault.meant for fault in faults if fault.meant and is_release(fault.name))
        result = narrowed(intent, self._arches, held, (guard, base), floors)
        if not result or (must_widen and not _widens(intent, guard, result)):
            return None
        text = written(result.condition)
        changed = [each.text for each in (guard, *followers) if each.condition != result.condition]
        edits = [edit for each in dict.fromkeys(changed) for edit in each.replaced_by(text)]
        return Fix(_described(text, result), (*result.arch_edits, *edits))

    def _for_the_command_alone(self, case: Case) -> Fix | None:
        """A new `-arch` if that is enough, and else a new guard as well."""
        intent, choice = self._intent, self._arches.choice_for(case)
        if choice.edits and not self.fails_on(case, choice):
            return Fix(choice.flag, choice.edits)
        result = narrowed(intent, self._arches, intent.variants[case.place], None, ())
        if not result:
            return None
        text, node = written(result.condition), self.dependence.node_of(case)
        edits = wrapped(node, text) if node else ()
        return Fix(_described(text, result), edits and (*result.arch_edits, *edits))

    def fails_on(self, case: Case, choice: ArchChoice) -> Toolkits:
        """Where `case` runs and fails, even with the `-arch` of `choice`."""
        given = self._intent.conditions_of(case)
        return self._intent.failures(case, choice.demand, given).anywhere & self._machines

    def guard_of(self, case: Case) -> Guard | None:
        """The innermost guard of `case`, if that may be changed to say what ptxas must have."""
        if not case.program.within:
            return self._requirement
        guard, truth = case.program.within[-1]
        # To narrow a guard with an `%else` would send toolkits to commands that may not suit them.
        otherwise = (case.run.text.value[start:end].strip() for start, end in guard.branches[1:])
        return guard if truth and all(text in ("", "true") for text in otherwise) else None

    @cached_property
    def _requirement(self) -> Guard | None:
        """The expression of a REQUIRES that is best changed."""
        ours = [
            guard for guard, truth in self._intent.test.gate if truth and _is_about_ptxas(guard)
        ]
        misworded = [guard for guard in ours if self._intent.is_misworded(guard)]
        naming_an_sm = [guard for guard in ours if "-sm_" in guard.text.value]
        return next(iter(misworded or naming_an_sm or ours[-1:]), None)


def _widens(intent: Intent, guard: Guard, result: Narrowing) -> bool:
    """Whether `result` replaces an `-arch`, and lets more toolkits past `guard`."""
    gained = can_hold(
        (*intent.along(guard.within), result.condition, negation(intent.meant(guard)))
    )
    return bool(gained and result.replaced_flags)


def _described(guard: str, result: Narrowing) -> str:
    return ", and ".join((guard, *result.replaced_flags))


def _is_about_ptxas(guard: Guard) -> bool:
    if guard.fault:
        return "ptxas" in guard.text.value
    return any(is_ours(name) or name.startswith("gpu") for name, _ in literals(guard.condition))
