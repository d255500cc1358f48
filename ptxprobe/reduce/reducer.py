"""Lead one reduction: find the failure, shrink the module, and confirm the result."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ptxprobe import atlas
from ptxprobe.errors import BadInput, PtxprobeError
from ptxprobe.process.threads import in_parallel
from ptxprobe.ptx.header import parse_header
from ptxprobe.ptx.parser import parse
from ptxprobe.ptx.printer import print_module
from ptxprobe.reduce import removals, simplifications, tidying
from ptxprobe.reduce.failures import COMMAND, REJECTION, TIMEOUT, WARNING, Failure, failures_in
from ptxprobe.reduce.reduction import FINISHED, INTERRUPTED, OUT_OF_TIME, Reduction
from ptxprobe.reduce.search import Search
from ptxprobe.reduce.survey import can_take, nearest_first, survey
from ptxprobe.reduce.tree import Tree
from ptxprobe.reduce.trials import Setup, TimeLimitReached, Trials
from ptxprobe.values.outcome import MISTAKE, Outcome
from ptxprobe.values.report import Report

# A failure is tried again this often, or for about this long, to see that it always comes.
_MOST_REPEATS = 7
_REPEAT_SECONDS = 2.0
# A cut can make a loop endless, so a smaller module gets only so long beside the original.
_SLOWDOWN = 10
_SPARE_SECONDS = 5.0

_REMOVALS = (
    removals.functions,
    removals.instructions,
    removals.directives,
    removals.unused_names,
    removals.section_lines,
    removals.initial_values,
)
_RESHAPINGS = (simplifications.calls, simplifications.blocks, simplifications.parameters)
_REWRITINGS = (simplifications.chains, simplifications.operands)
_TIDYINGS = (tidying.registers, tidying.declarations, tidying.long_names)


class Reducer:
    """One reduction. `best` has `failure`, once that is known, however it is stopped."""

    def __init__(
        self,
        module: bytes,
        setup: Setup,
        toolkits: Sequence[Report],
        trials: Trials,
        *,
        jobs: int | None = None,
        tries: int = 1,
        on_progress: Callable[[str, bytes], None] = lambda stage, best: None,
    ) -> None:
        """A module counts as failing if it does so in one of `tries` runs."""
        self.best = module
        self.failure: Failure | None = None
        self._valid_on: Report | None = None
        self._is_text = False
        self._setup, self._toolkits, self._trials = setup, toolkits, trials
        self._jobs, self._tries, self._on_progress = jobs, tries, on_progress
        self._stage = ""
        self._longest_run = setup.timeout

    def run(self, wanted: str = "") -> Reduction:
        """Reduce the module, keeping the failure whose message contains `wanted`.

        Once the failure is known, Ctrl-C and the time limit give the best result so far.
        """
        original, start = self.best, time.monotonic()
        self._on_progress("first run", original)
        try:
            failure = self.failure = self._find_failure(wanted)
        except TimeLimitReached:
            raise PtxprobeError(
                "the time limit passed before the module had failed; "
                "if ptxas hangs on it, give a --timeout well below the limit"
            ) from None
        if failure.kind != TIMEOUT:
            allowed = _SLOWDOWN * (time.monotonic() - start) + _SPARE_SECONDS
            self._longest_run = min(self._longest_run, allowed)
        ending, failed_runs, found = FINISHED, None, None
        try:
            self._shrink(failure)
            outcomes = self._repeated_runs()
            failed_runs = sum(map(failure.is_shown_by, outcomes)), len(outcomes)
            failure = next(filter(None, map(failure.as_in, outcomes)), failure)
            if self._setup.uses_ptxas:
                self._on_progress("other toolkits, levels and SMs", self.best)
                found = survey(
                    self.best, failure, self._setup, self._toolkits, self._runs, self._jobs
                )
        except TimeLimitReached:
            ending = OUT_OF_TIME
        except KeyboardInterrupt:
            ending = INTERRUPTED
        return Reduction(
            original,
            self.best,
            self._setup,
            failure,
            ending,
            self._valid_on.version if self._valid_on else None,
            self._is_text,
            failed_runs,
            found,
            self._trials.count,
            time.monotonic() - start,
        )

    def _find_failure(self, wanted: str) -> Failure:
        """Raises BadInput unless the module fails, and on every run."""
        outcomes = self._repeated_runs()
        failures = [_failure_in(outcome, self._setup, wanted) for outcome in outcomes]
        failure = next(filter(None, failures), None)
        if failure is None:
            raise BadInput(_why_no_failure(self._setup, outcomes[0], wanted))
        times = sum(map(failure.is_shown_by, outcomes))
        if times < len(outcomes) and self._tries == 1:
            raise BadInput(
                f"the module fails only sometimes: ptxas {self._setup.ptxas.version} {failure} in "
                f"{times} of {len(outcomes)} runs.\nWith --tries {3 * len(outcomes) // times}, "
                "one failure in that many runs is enough."
            )
        return failure

    def _shrink(self, failure: Failure) -> None:
        search = self._parsed()
        self._valid_on = self._setup.ptxas if failure.kind == WARNING else self._accepting()
        if search is None:
            self._is_text = True
            lines = self._search(tuple(self.best.splitlines(keepends=True)), b"".join)
            self._until_steady(lines, [removals.text_lines], [])
            return
        if not self._valid_on:  # What the others refuse may have nothing to do with the failure.
            self._until_steady(search, _REMOVALS, [])
            self._valid_on = self._accepting()
        # With nothing to tell valid from invalid, a changed instruction could earn the same
        # message for a new reason.
        may_rewrite = self._valid_on or failure.kind != REJECTION
        self._until_steady(search, _REMOVALS, _RESHAPINGS + (_REWRITINGS if may_rewrite else ()))
        self._stage = "tidying"
        for edits_of in (*_TIDYINGS, partial(tidying.lower_isas, self._lower_isas())):
            search.edit(edits_of)

    def _parsed(self) -> Search[Tree] | None:
        """The search over the module's tree, or None if that tree does not have the failure."""
        original = self.best
        try:
            search = self._search(parse(original), print_module)
        except BadInput:
            return None
        # None of these cuts can make a module invalid, so no other toolkit has to build all of it.
        for parts_of in (removals.debug_data, removals.functions, removals.unused_names):
            self._stage = _name_of(parts_of)
            search.cut(parts_of)
        if self.best is original:
            if not self._still_fails(printed := print_module(search.form)):
                return None
            self._keep(printed)
        return search

    def _accepting(self) -> Report | None:
        """The nearest toolkit that accepts the best module so far."""
        setup = self._setup._replace(command="")
        header = parse_header(self.best)
        others = nearest_first(self._toolkits, setup.ptxas)
        for ptxas in [setup.ptxas, *others] if self._setup.command else others:
            other = setup._replace(ptxas=ptxas)
            if can_take(other, header) and self._trials.run(other, self.best).ok:
                return ptxas
        return None

    def _until_steady(
        self,
        search: Search[Any],
        cuts: Sequence[Callable[[Any], Any]],
        edits: Sequence[Callable[[Any], Any]],
    ) -> None:
        before = None
        while before is not self.best:
            before = self.best
            for apply, passes in ((search.cut, cuts), (search.edit, edits)):
                for each in passes:
                    self._stage = _name_of(each)
                    apply(each)

    def _lower_isas(self) -> list[str]:
        header = parse_header(self.best)
        # The atlas only saves trials here: ptxas itself has the last word on each.
        lowest = (atlas.toolkits(families=False)[-1].target_isas or {}).get(header.target)
        return [isa for isa in self._setup.ptxas.isas if lowest and lowest <= isa <= header.isa]

    def _search(self, form: Any, text_of: Callable[[Any], bytes]) -> Search[Any]:
        return Search(form, text_of, self._still_fails, self._keep, self._jobs)

    def _keep(self, module: bytes) -> None:
        self.best = module
        self._on_progress(self._stage, module)

    def _still_fails(self, module: bytes) -> bool:
        try:
            parse_header(module)
        except BadInput:
            return False
        if not self._shows_failure(self._runs(self._setup, module)):
            return False
        if self._valid_on is None or (self.failure and self.failure.kind == WARNING):
            return True
        return self._trials.run(self._setup._replace(ptxas=self._valid_on, command=""), module).ok

    def _runs(self, setup: Setup, module: bytes) -> Outcome:
        """The first run that has the failure, or the last of as many as are to be tried."""
        setup = setup._replace(timeout=self._longest_run)
        for _ in range(self._tries):
            if self._shows_failure(outcome := self._trials.run(setup, module)):
                break
        return outcome

    def _shows_failure(self, outcome: Outcome) -> bool:
        return self.failure is not None and self.failure.is_shown_by(outcome)

    def _repeated_runs(self) -> list[Outcome]:
        run = partial(self._trials.run, self._setup)
        start = time.monotonic()
        first = run(self.best)
        affordable = int(_REPEAT_SECONDS / max(time.monotonic() - start, 1e-3))
        repeats = max(min(affordable, _MOST_REPEATS), self._tries - 1)
        return [first, *in_parallel(run, [self.best] * repeats, self._jobs)]


def _name_of(function: Callable[..., object]) -> str:
    return function.__name__.replace("_", " ")


def _failure_in(outcome: Outcome, setup: Setup, wanted: str) -> Failure | None:
    if setup.command:
        return Failure(COMMAND) if outcome.ok else None
    if outcome.fault and outcome.fault.kind == MISTAKE:
        raise BadInput(f"the options are at fault, and not the module: {outcome.error}")
    return next((each for each in failures_in(outcome) if wanted in each.message), None)


def _why_no_failure(setup: Setup, outcome: Outcome, wanted: str) -> str:
    if setup.command:
        said = f": {outcome.last_line}" if outcome.last_line else ""
        return f"--test must exit with 0 on the module as it is, but it {outcome.ending}{said}"
    ran = f"ptxas {setup.ptxas.version} {' '.join(setup.options)}"
    if others := failures_in(outcome):
        return f"no message has {wanted!r}; {ran} {others[0]}"
    return (
        f"the module does not fail: {ran} accepts it in silence.\n"
        "Choose the failing build with --ptxas, --arch, --relocatable and --flags, or give --test."
    )
