"""A test's guards as their author meant them, and where each command then runs and fails.

A misspelt name or an exact version is reported once, and then read as what should stand there.
Otherwise one slip would hide the other faults of a command, or show as several.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.branches import Guard, GuardPath
from ptxprobe.lint.cases import Case, Test
from ptxprobe.lint.conditions import (
    Condition,
    Conditions,
    all_of,
    can_hold,
    can_hold_on_a_gpu_without,
    literals,
    mentions_ptxas,
    negation,
    renamed,
)
from ptxprobe.lint.demand import Arch, Demand, works_on
from ptxprobe.lint.names import NameFault, Releases, faults_in, is_since_llvm_22
from ptxprobe.lint.silence import IsSilenced
from ptxprobe.lint.source import Text
from ptxprobe.lint.toolkit_sets import Toolkits

Key = TypeVar("Key")
Item = TypeVar("Item")

Proposal = tuple[Guard, Condition]
"""A guard, and a condition to try in its place."""


class Failures(NamedTuple):
    """The toolkits on which a command runs and fails, by cause. No toolkit is in two."""

    refused: Toolkits
    small_gpu: Toolkits
    no_input: Toolkits

    @property
    def anywhere(self) -> Toolkits:
        return self.refused | self.small_gpu | self.no_input


class Intent:
    """What the guards of one test are meant to say, and which commands each of them governs."""

    def __init__(self, test: Test, is_silenced: IsSilenced) -> None:
        self.test = test
        self.guards = test.guards
        self.is_silenced = is_silenced
        self.name_faults: dict[Guard, tuple[NameFault, ...]] = {}
        self.from_the_future: set[Guard] = set()
        """The guards that name something newer than the atlas."""
        self._meant: dict[Guard, Condition] = {}
        for guard in self.guards:
            if faults_in(guard.condition, Releases.OR_LATER):
                self._read_names(guard)

    def governed_by(self, guard: Guard) -> list[Case]:
        """The cases that run, or get their input, only where `guard` holds."""
        return self._governed.get(guard, [])

    @cached_property
    def twins(self) -> dict[Text, list[Guard]]:
        """The guards by their place in the file. One in a DEFINE is met again at each use."""
        return grouped(self.guards, lambda guard: guard.text)

    @cached_property
    def variants(self) -> dict[tuple[int, int], list[Case]]:
        """The cases of each command, by `Case.place`."""
        return grouped(self.test.cases, lambda case: case.place)

    def is_misworded(self, guard: Guard) -> bool:
        """Whether `guard` is read as something other than what it says."""
        return bool(guard.fault) or guard in self._meant

    def meant(self, guard: Guard) -> Condition:
        """The condition of `guard`, with its wrong names put right."""
        return self._meant.get(guard, guard.condition)

    def along(self, path: GuardPath, proposal: Proposal | None = None) -> Conditions:
        """What holds where each guard of `path` has its value."""
        found = []
        for guard, truth in path:
            is_replaced = proposal and guard.text == proposal[0].text
            condition = proposal[1] if proposal and is_replaced else self.meant(guard)
            found.append(condition if truth else negation(condition))
        return tuple(found)

    def conditions_of(self, case: Case, proposal: Proposal | None = None) -> Conditions:
        """What holds where `case` runs."""
        found = self.along(case.path, proposal)
        for path, has_run in case.content.provided:
            writer = all_of(self.along(path, proposal))
            found += (writer if has_run else negation(writer),)
        return found

    def runs_on(self, case: Case, proposal: Proposal | None = None) -> Toolkits:
        """The toolkits on which `case` can run."""
        return can_hold(self.conditions_of(case, proposal)) & toolkit_sets.every()

    def input_of(self, case: Case) -> Condition | None:
        """Where the file that `case` reads has been written, if the toolkit decides that."""
        writer = tuple(each for each in case.content.writer if each not in case.path)
        if not writer or case.content.provided or any(self.is_misworded(g) for g, _ in writer):
            return None
        written = all_of(self.along(writer))
        return written if mentions_ptxas(written) else None

    def failures(self, case: Case, demand: Demand, given: Conditions) -> Failures:
        """Where `given` holds and the command of `case` fails, if it demands `demand`."""
        refused = can_hold(given) & ~works_on(demand)
        small_gpu = no_input = 0
        if demand.arch is Arch.DEVICE and demand.header.target:
            small_gpu = can_hold_on_a_gpu_without(demand.header.target, given) & ~refused
        if case.content.writer and (written := self.input_of(case)):
            no_input = can_hold((*given, negation(written))) & ~refused & ~small_gpu
        return Failures(refused, small_gpu, no_input)

    def turned_off_by(self, guard: Guard, condition: Condition) -> Toolkits:
        """Where what is behind `guard` would stop running, if it said `condition`."""
        old, new = guard.condition, condition
        if guard.keyword == "UNSUPPORTED":
            old, new = negation(old), negation(new)
        return can_hold((old, negation(new))) & toolkit_sets.every()

    @cached_property
    def _governed(self) -> dict[Guard, list[Case]]:
        governed: dict[Guard, list[Case]] = {}
        for case in self.test.cases:
            for guard in {
                guard: None for guard, is_true in case.path + case.content.writer if is_true
            }:
                governed.setdefault(guard, []).append(case)
        return governed

    def _read_names(self, guard: Guard) -> None:
        faults = faults_in(guard.condition, self._how_to_read_releases(guard))
        if any(not fault.meant and not toolkit_sets.having(fault.name) for fault in faults):
            self.from_the_future.add(guard)
        faults = tuple(fault for fault in faults if not self.is_silenced(guard.line, fault.rule))
        self.name_faults[guard] = faults
        names = {fault.name: fault.meant for fault in faults if fault.meant}
        if self._would_turn_off_what_works(guard, renamed(guard.condition, names)):
            # `!ptxas-12.0` may be about 12.0 alone, so it keeps the meaning that it has today.
            helping = guard.keyword != "UNSUPPORTED"
            for name, sense in literals(guard.condition):
                if sense != helping:
                    names.pop(name, None)
        if names:
            self._meant[guard] = renamed(guard.condition, names)

    def _would_turn_off_what_works(self, guard: Guard, condition: Condition) -> bool:
        lost, cases = self.turned_off_by(guard, condition), self.governed_by(guard)
        return bool(lost) and (not cases or any(lost & works_on(case.demand) for case in cases))

    def _how_to_read_releases(self, guard: Guard) -> Releases:
        cases = self.governed_by(guard)
        # A test of one release's bug, or of its `--version`, does mean that release.
        is_about_a_release = cases and all(c.call.may_fail or not c.call.assembles for c in cases)
        if guard.keyword in ("XFAIL", "UNSUPPORTED") or is_about_a_release:
            return Releases.EXACT
        is_recent = any(is_since_llvm_22(name) for name, _ in literals(guard.condition))
        return Releases.EXCLUDED if is_recent else Releases.OR_LATER


def as_written(path: GuardPath) -> Conditions:
    """What holds where each guard of `path` has its value, as lit reads them."""
    return tuple(guard.condition if truth else negation(guard.condition) for guard, truth in path)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """`items`, by their keys."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
