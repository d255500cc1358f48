"""The sections of a test run's sheet that say what did not run, and what to do next."""

from __future__ import annotations

import re
import shlex
from collections import defaultdict

from ptxprobe.matrix.results import Result, Run
from ptxprobe.reports.sheet import Section
from ptxprobe.reports.style import count
from ptxprobe.values.spans import spans

_MOST_REASONS = 5


def known_bugs(run: Run) -> Section:
    """The ptxas bugs that tests show, with the toolkits that have each."""
    toolkits: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for result in run.results:
        if result.known_bug:
            key = (result.test, result.known_bug, result.status != "UNSUPPORTED")
            toolkits[key].append(result.toolkit)
    lines = (
        f"{spans(having, run.versions)}: {bug} ({test}"
        f"{'' if was_run else ', which could not be run here'})"
        for (test, bug, was_run), having in toolkits.items()
    )
    return Section("Known ptxas bugs", tuple(lines))


def missing_tools(run: Run) -> Section:
    """What to install, for the tests that a missing or old companion kept from running."""
    advice = {toolkit.report.version: toolkit.advice for toolkit in run.toolkits}
    tests: dict[tuple[str, str], set[str]] = defaultdict(set)
    for result in run.results:
        reason = result.log.partition("unavailable features: ")[2] if not result.failed else ""
        wanted = re.findall(r"(?<![\w!-])([a-z]+)(?:-ge-[0-9]+)?(?![\w-])", reason)
        lacks_gpu = result.tally.skipped or result.tally.interpreted
        for tool in {*wanted, *(["gpu"] if lacks_gpu else [])}:
            if tool in advice[result.toolkit]:
                tests[tool, advice[result.toolkit][tool]].add(result.test)
    lines = (
        f"{tool}, for {count(len(names), 'test')}: {text}" for (tool, text), names in tests.items()
    )
    return Section("Missing or too old", tuple(sorted(lines)))


def beyond_built_in_tools(run: Run) -> Section:
    """How many tests each built-in tool fell short of, with the commonest reasons."""
    tests: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for result in run.results:
        if result.beyond:
            tests[result.beyond][result.log.strip().partition("\n")[0]].add(result.test)
    lines = []
    for tool, by_reason in sorted(tests.items()):
        lines.append(f"{tool}, for {count(len(set().union(*by_reason.values())), 'test')}")
        reasons = sorted(by_reason, key=lambda reason: (-len(by_reason[reason]), reason))
        for reason in reasons[:_MOST_REASONS]:
            others = len(by_reason[reason]) - 1
            lines.append(
                f"  {min(by_reason[reason])}{f' and {others:,} more' * bool(others)}: {reason}"
            )
        if reasons[_MOST_REASONS:]:
            lines.append(f"  ... and {count(len(reasons) - _MOST_REASONS, 'other reason')}")
    return Section("Unsupported, since a built-in tool falls short", tuple(lines))


def crashes(run: Run) -> Section:
    """A command that shrinks each module on which ptxas crashed."""
    choices = {toolkit.report.version: toolkit.choice for toolkit in run.toolkits}

    def command(result: Result) -> str:
        toolkit = ("--ptxas", choices[result.toolkit])
        return shlex.join(
            ("ptxprobe", "reduce", result.crash_reproducer, *toolkit, "-o", "small.ptx")
        )

    lines = (
        line
        for result in run.results
        if result.crash_reproducer
        for line in (f"{result.test} on {result.toolkit}", f"  {command(result)}")
    )
    return Section("ptxas crashed; to shrink the module", tuple(lines))
