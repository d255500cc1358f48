"""Choose the fix for each finding of one test.

A command that fails gets the best `-arch` first, since that turns nothing off. What it still
demands goes into its guard, if that guard is there for this command alone, and else into a new
guard around ptxas.
"""

from __future__ import annotations

import re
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
from ptxprobe.lint.findings import Fix, Rule
from ptxprobe.lint.intent import Intent, as_written
from ptxprobe.lint.mend.arch import ArchChoice, Arches, dropped_arch
from ptxprobe.lint.mend.dependence import Dependence
from ptxprobe.lint.mend.narrowing import Narrowing, narrowed
from ptxprobe.lint.mend.wrapping import wrapped
from ptxprobe.lint.names import is_release
from ptxprobe.lint.source import Edit
from ptxprobe.lint.toolkit_sets import NO_PTXAS, Toolkits

_ONLY_OUR_WORDS = re.compile(r"(?:ptxas|sm|isa|ptr|[0-9]+[af]?|[^\w.!]|_)++", re.IGNORECASE)
_SAID_BY_THE_COMMAND = re.compile(r"ptxas(-ptr32)?(-sm_\w+)?")


class Planner:
    """The fixes for one test."""

    def __init__(self, intent: Intent, scope: Toolkits) -> None:
        self._intent = intent
        # Whatever the scope, a fix must be right on every toolkit.
        self._machines = toolkit_sets.every() | (scope & NO_PTXAS)
        self._dependence = Dependence(intent.test)
        self._arches = Arches(intent, self._dependence)
        self._refits: dict[tuple[Guard, Condition], Fix | None] = {}
        self._rewordings: dict[Guard, Fix | None] = {}

    def arch_for(self, case: Case) -> ArchChoice:
        """The fix for a command that lacks an `-arch`."""
        return self._arches.choice_for(case)

    def for_failure(self, case: Case) -> Fix | None:
        """The fix for a command that runs where it cannot work."""
        guard = self._guard_of(case)
        fix = self._refit(guard, self._intent.meant(guard)) if guard else None
        return fix or self._for_the_command_alone(case)

    def is_mended_by_rewording(self, case: Case) -> bool:
        """Whether the fix for a wrong name in the guard of `case` also ends its failure."""
        guard = self._guard_of(case)
        if not guard or not self._intent.is_misworded(guard):
            return False
        return bool(self._refit(guard, self._without_guesses(guard)))

    def for_wording(self, guard: Guard) -> Fix | None:
        """The fix for a guard with a wrong name or bad syntax."""
        if guard not in self._rewordings:
            self._rewordings[guard] = self._reworded(guard)
        return self._rewordings[guard]

    def retargeted(self, guard: Guard) -> Fix | None:
        """The fix that frees `guard` from an SM that is gone, and gives its commands a newer."""
        intent, meant = self._intent, self._intent.meant(guard)
        cases = intent.governed_by(guard)
        gone = {f"ptxas-{arch}": "ptxas" for case in cases if (arch := dropped_arch(case.demand))}
        if gone.keys().isdisjoint(conjuncts(meant)) or len(guard.branches) > 1:
            return None
        fix = self._refit(guard, renamed(meant, gone), must_widen=True)
        return fix if fix and fix.edits else None

    def _reworded(self, guard: Guard) -> Fix | None:
        intent = self._intent
        if guard.fault:
            is_plain = _ONLY_OUR_WORDS.fullmatch(guard.text.value) and self._is_seen_in_full(guard)
            return self._refit(guard, "ptxas") if is_plain else None
        base = self._without_guesses(guard)
        fix = self._refit(guard, base)
        is_refitted = fix is not None
        if not fix:
            base = intent.meant(guard)
            fix = Fix(written(base), guard.text.replaced_by(written(base)))
        guesses = {fault.meant for fault in intent.name_faults[guard] if fault.is_guess}
        is_guess = any(name in guesses for name, _ in literals(base) if name != "ptxas")
        is_guess |= bool(guesses) and not (is_refitted and self._is_seen_in_full(guard))
        turns_others_off = intent.turned_off_by(guard, base) and not (is_refitted or guard.argument)
        if is_guess or turns_others_off or self._outruns_its_input(guard, base):
            return Fix(fix.text)
        further = self._edits_for_what_starts_to_run(guard)
        return Fix(fix.text, () if further is None else (*fix.edits, *further))

    def _refit(self, guard: Guard, base: Condition, *, must_widen: bool = False) -> Fix | None:
        """`guard` as `base` and what its commands demand; None if it is not theirs alone."""
        if (guard, base) not in self._refits:  # Every command under a REQUIRES asks for the same.
            self._refits[guard, base] = self._new_refit(guard, base, must_widen)
        return self._refits[guard, base]

    def _new_refit(self, guard: Guard, base: Condition, must_widen: bool) -> Fix | None:
        intent = self._intent
        twins = intent.twins[guard.text]
        governed = [case for twin in twins for case in intent.governed_by(twin)]
        held = [case for case in governed if case.must_assemble and self._guard_of(case) in twins]
        followers = self._dependence.guards_to_narrow_with(twins, held) if held else None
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
        if choice.edits and not self._fails_on(case, choice):
            return Fix(choice.flag, choice.edits)
        result = narrowed(intent, self._arches, intent.variants[case.place], None, ())
        if not result:
            return None
        text, node = written(result.condition), self._dependence.node_of(case)
        edits = wrapped(node, text) if node else ()
        return Fix(_described(text, result), edits and (*result.arch_edits, *edits))

    def _edits_for_what_starts_to_run(self, guard: Guard) -> list[Edit] | None:
        """The fixes of the commands that would fail once `guard` is right; None if one has none."""
        edits: list[Edit] = []
        seen: set[int] = set()
        for case in self._intent.governed_by(guard):
            failing = case.must_assemble and self._fails_on(case, ArchChoice(case.demand))
            if failing and failing & ~can_hold(as_written(case.path)):
                choice = self._arches.choice_for(case)
                is_flag_silenced = choice.flag and self._intent.is_silenced(
                    case.line, Rule.MISSING_ARCH
                )
                if choice.flag and not (choice.edits or is_flag_silenced):
                    return None
                edits += choice.edits
                is_own = self._guard_of(case) is guard and self.is_mended_by_rewording(case)
                if self._fails_on(case, choice) and not is_own:
                    if not ((fix := self.for_failure(case)) and fix.edits):
                        return None
                    edits += fix.edits if id(fix) not in seen else ()
                    seen.add(id(fix))
        return edits

    def _outruns_its_input(self, guard: Guard, condition: Condition) -> bool:
        """Whether `condition` would let a command run where its input is not written."""
        intent = self._intent
        for writer in self._dependence.guards_of_inputs(guard):
            if intent.is_misworded(writer) and not (
                (fix := self.for_wording(writer)) and fix.edits
            ):
                return True
            starts_to_run = (condition, negation(guard.condition))
            if can_hold((*starts_to_run, negation(intent.meant(writer)))) & toolkit_sets.every():
                return True
        return False

    def _without_guesses(self, guard: Guard) -> Condition:
        """The guard as meant, but with `ptxas` for a guess at an SM, which its commands show."""
        faults = self._intent.name_faults.get(guard, ())
        guesses = (fault.meant or "" for fault in faults if fault.is_guess)
        meant = self._intent.meant(guard)
        parts = set(conjuncts(meant))
        plain = [name for name in guesses if name in parts and _SAID_BY_THE_COMMAND.fullmatch(name)]
        return renamed(meant, dict.fromkeys(plain, "ptxas"))

    def _fails_on(self, case: Case, choice: ArchChoice) -> Toolkits:
        given = self._intent.conditions_of(case)
        return self._intent.failures(case, choice.demand, given).anywhere & self._machines

    def _is_seen_in_full(self, guard: Guard) -> bool:
        return not any(case.blind_spot for case in self._intent.governed_by(guard))

    def _guard_of(self, case: Case) -> Guard | None:
        """The innermost guard of `case`, if its job is to say what ptxas must have."""
        if not case.program.within:
            return self._requirement
        guard, truth = case.program.within[-1]
        # To narrow a foreign choice would send toolkits down its `%else`.
        return guard if truth and (len(guard.branches) == 1 or _is_about_ptxas(guard)) else None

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
    """Whether with `result` every command has its new `-arch`, and the guard lets more in."""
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
