"""The results of a run of tests, as values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ptxprobe.toolkits.find import INSTALLED
from ptxprobe.values.checks import SKIPPED, Check, Tally
from ptxprobe.values.report import Report
from ptxprobe.values.sent import Sent
from ptxprobe.values.version import Version

FAILURES = frozenset({"FAIL", "XPASS", "TIMEOUT", "UNRESOLVED"})


class Result(NamedTuple):
    """How one test went on one toolkit."""

    test: str
    """The path within its suite, suite first."""
    toolkit: Version
    status: str
    """lit's word."""
    tally: Tally = Tally()
    uses: tuple[str, ...] = ()
    """The features that the test asks about and that hold."""
    log: str = ""
    """For a failure, its output; for an unsupported test, the reason."""
    known_bug: str = ""
    """What the test says of a ptxas bug that this toolkit is listed as having."""
    seconds: float = 0.0
    checks: tuple[Check, ...] = ()
    """Each check that ran, in order."""
    error: str = ""
    """For a failure, ptxas's error in a line."""
    beyond: str = ""
    """For a test that is unsupported because a built-in tool falls short: that tool's word."""
    crashed: bool = False
    """It failed because a tool crashed, which is another kind of failure than a refusal."""
    crash_reproducer: str = ""
    """After a crash of ptxas, the path of the saved module."""
    lines: int = 0
    """How many RUN lines ran."""
    fast_lines: int = 0
    """How many of those took the fast path."""
    modules: tuple[Sent, ...] = ()
    """Each module that ptxas accepted, if coverage was asked for."""
    has_only_counts: bool = False
    """It was saved in schema 1, which has no checks and does not count FileCheck's calls."""

    @property
    def failed(self) -> bool:
        return self.status in FAILURES

    @property
    def passed(self) -> bool:
        return self.status in ("PASS", "FLAKYPASS")

    def counted_checks(self) -> Counter[Check]:
        """How many times each check ran, told apart only by what identifies it across runs."""
        return Counter(
            Check(check.kind, check.subject, " ".join(check.command.split()))
            for check in self.checks
            if check.kind != SKIPPED
        )


class Toolkit(NamedTuple):
    """A ptxas of a run, with the features that its tests saw."""

    report: Report
    other_features: frozenset[str] = frozenset()
    """Those of the GPU, the compilers and the suite's own config."""
    advice: Mapping[str, str] = {}
    """For a companion, what to install or name to run the tests that need it."""

    @property
    def choice(self) -> str:
        """What to give `--ptxas` to get this ptxas again."""
        report = self.report
        return report.version if report.origin == INSTALLED or not report.path else report.path

    def has(self, feature: str) -> bool:
        return feature in self.report.features or feature in self.other_features


class Selection(NamedTuple):
    """Which tests a run was meant to cover."""

    scopes: tuple[str, ...] = ()
    """The names of the suites, folders and files that were asked for."""
    filter: str = ""
    filter_out: str = ""
    shard: tuple[int, int] | None = None
    """This shard's number, from 1, and how many there are."""

    def passes_filters(self, test: str, *aliases: str) -> bool:
        """Whether `--filter` and `--filter-out` keep the test, under any of its names."""
        names = (test, test.replace("/", " :: ", 1), *aliases)  # Ours, and lit's spelling.

        def matches(pattern: str) -> bool:
            return any(re.search(pattern, name, re.IGNORECASE) for name in names)

        return matches(self.filter) and not (self.filter_out and matches(self.filter_out))

    def covers(self, test: str) -> bool:
        return any(is_within(test, scope) for scope in self.scopes) and self.passes_filters(test)


def is_within(test: str, scope: str) -> bool:
    """Whether `test` is the file called `scope`, one of its variants, or in that folder."""
    return not scope or f"{test}/".startswith((f"{scope}/", f"{scope}@"))


class Run(NamedTuple):
    """The results of some tests on some toolkits."""

    toolkits: tuple[Toolkit, ...]
    results: tuple[Result, ...]
    """In order of test, then toolkit."""
    selection: Selection = Selection()
    paths: tuple[str, ...] = ()
    """As given to `ptxprobe test`: one for each scope, or none for the bundled suites."""
    options: tuple[str, ...] = ()
    """Those that a rerun needs."""
    has_coverage: bool = False
    """Each result lists the modules that ptxas accepted."""

    @property
    def versions(self) -> list[Version]:
        return [toolkit.report.version for toolkit in self.toolkits]
