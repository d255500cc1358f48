"""Choose the fix for a guard with a wrong name or bad syntax.

The right name lets commands run where they did not. So the fix is made only if each of them will
then work, and it brings their own fixes along.
"""

from __future__ import annotations

import re

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.branches import Guard
from ptxprobe.lint.cases import Case
from ptxprobe.lint.conditions import (
    Condition,
    can_hold,
    conjuncts,
    literals,
    negation,
    renamed,
    written,
)
from ptxprobe.lint.findings import Fix, Rule
from ptxprobe.lint.intent import Intent, as_written
from ptxprobe.lint.mend.arch import ArchChoice
from ptxprobe.lint.mend.planner import Planner
from ptxprobe.lint.source import Edit

# With a dot or a `!`, a guard that cannot be parsed may hold a floor or an exclusion.
_ONLY_OUR_WORDS = re.compile(r"(?:ptxas|sm|isa|ptr|[0-9]+[af]?|[^\w.!]|_)++", re.IGNORECASE)
_SAID_BY_THE_COMMAND = re.compile(r"ptxas(-ptr32)?(-sm_\w+)?")


class Renamer:
    """The fixes for the misworded guards of one test."""

    def __init__(self, intent: Intent, planner: Planner) -> None:
        self._intent, self._planner = intent, planner
        self._fixes: dict[Guard, Fix | None] = {}

    def fix_for(self, guard: Guard) -> Fix | None:
        """The fix for `guard`, which is misworded."""
        if guard not in self._fixes:
            self._fixes[guard] = self._reparsed(guard) if guard.fault else self._renamed(guard)
        return self._fixes[guard]

    def also_mends(self, case: Case) -> bool:
        """Whether the fix for a wrong name in the guard of `case` ends its failure too."""
        guard = self._planner.guard_of(case)
        if not guard or not self._intent.is_misworded(guard):
            return False
        return bool(self._planner.refit(guard, self._without_guesses(guard)))

    def _reparsed(self, guard: Guard) -> Fix | None:
        is_plain = _ONLY_OUR_WORDS.fullmatch(guard.text.value) and self._is_seen_in_full(guard)
        return self._planner.refit(guard, "ptxas") if is_plain else None

    def _renamed(self, guard: Guard) -> Fix:
        intent = self._intent
        condition = self._without_guesses(guard)
        refit = self._planner.refit(guard, condition)
        if not refit:
            condition = intent.meant(guard)
        fix = refit or Fix(written(condition), guard.text.replaced_by(written(condition)))
        guesses = {fault.meant for fault in intent.name_faults[guard] if fault.is_guess}
        is_unsafe = (
            (guesses and not (refit and self._is_seen_in_full(guard)))
            or any(name in guesses and name != "ptxas" for name, _ in literals(condition))
            or (intent.turned_off_by(guard, condition) and not (refit or guard.argument))
            or self._outruns_its_input(guard, condition)
        )
        further = None if is_unsafe else self._edits_for_what_starts_to_run(guard)
        return Fix(fix.text, () if further is None else (*fix.edits, *further))

    def _edits_for_what_starts_to_run(self, guard: Guard) -> list[Edit] | None:
        """The fixes of the commands that would fail once `guard` is right; None if one has none."""
        by_identity: dict[int, tuple[Edit, ...]] = {}  # Many commands can share one long fix.
        for case in self._intent.governed_by(guard):
            if (fixes := self._fixes_needed(guard, case)) is None:
                return None
            by_identity |= {id(edits): edits for edits in fixes}
        return [edit for edits in by_identity.values() for edit in edits]

    def _fixes_needed(self, guard: Guard, case: Case) -> list[tuple[Edit, ...]] | None:
        intent, planner = self._intent, self._planner
        if not case.must_assemble:
            return []
        # Until another guard is narrowed as meant, the command runs where lint has not judged it.
        others = (other for other, _ in case.path if other is not guard and not other.argument)
        if any(intent.turned_off_by(other, intent.meant(other)) for other in others):
            return None
        if not planner.fails_on(case, ArchChoice(case.demand)) & ~can_hold(as_written(case.path)):
            return []
        choice = planner.arch_for(case)
        if choice.flag and not (choice.edits or intent.is_silenced(case.line, Rule.MISSING_ARCH)):
            return None
        is_mended = planner.guard_of(case) is guard and self.also_mends(case)
        if is_mended or not planner.fails_on(case, choice):
            return [choice.edits]
        fix = planner.for_failure(case)
        return [choice.edits, fix.edits] if fix and fix.edits else None

    def _outruns_its_input(self, guard: Guard, condition: Condition) -> bool:
        """Whether `condition` would let a command run where its input is not written."""
        intent = self._intent
        for writer in self._planner.dependence.guards_of_inputs(guard):
            if intent.is_misworded(writer) and not ((fix := self.fix_for(writer)) and fix.edits):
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

    def _is_seen_in_full(self, guard: Guard) -> bool:
        return not any(case.blind_spot for case in self._intent.governed_by(guard))
