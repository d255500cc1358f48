"""Run tests on several toolkits."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.lit import MATRIX_PARAMETER
from ptxprobe.lit.bundled import share_gpu
from ptxprobe.lit.format import Format
from ptxprobe.matrix import schedule
from ptxprobe.matrix.discovery import Discovery, discover
from ptxprobe.matrix.logs import collected
from ptxprobe.matrix.results import Result, Run, Selection, Toolkit
from ptxprobe.matrix.worker import Work, run_everywhere
from ptxprobe.process.scratch import shared_scratch
from ptxprobe.process.threads import core_count
from ptxprobe.process.workers import in_workers, semaphore
from ptxprobe.runner.lit_bridge.configs import shard_of
from ptxprobe.runner.options import options_from
from ptxprobe.tools.ptxas.selection import deepen
from ptxprobe.tools.spelling import COVERAGE_VARIABLE
from ptxprobe.values.report import Report, ToolReport

# Given each test's results as they come, and how many tests there are; passes them on.
Observer = Callable[[Iterable[list[Result]], int], Iterable[list[Result]]]


class MatrixOptions(NamedTuple):
    """What `ptxprobe test` was asked for, beyond its paths and toolkits."""

    selection: Selection = Selection()
    params: Mapping[str, str] = {}
    """lit's `-D` parameters."""
    jobs: int | None = None
    timeout: int | None = None
    keeps_every_log: bool = False
    has_coverage: bool = False


def run_matrix(
    paths: Sequence[str],
    toolkits: Sequence[Report],
    options: MatrixOptions,
    observe: Observer = lambda results, _: results,
) -> Run:
    """Run each test under `paths` on each toolkit."""
    share_gpu(options.params)
    if options.has_coverage:
        os.environ[COVERAGE_VARIABLE] = "1"
    with shared_scratch() as scratch:
        params = {**options.params, MATRIX_PARAMETER: scratch}
        with contextlib.redirect_stdout(sys.stderr):  # A config may print, and stdout may be JSON.
            discoveries = [discover(paths, ptxas, params) for ptxas in toolkits]
        work = _work(discoveries, params, scratch, options)
        tests, scopes = _select(discoveries, options.selection), discoveries[0].scopes
        jobs = options.jobs or core_count()
        costs = schedule.expected_seconds(tests, scopes) if jobs > 1 else dict.fromkeys(tests, 1.0)
        running = in_workers(run_everywhere, work, costs, jobs)
        with contextlib.closing(running):
            results = collected(result for each in observe(running, len(tests)) for result in each)
    schedule.remember_seconds(results, scopes)
    return Run(
        tuple(_toolkit(found, options.has_coverage) for found in discoveries),
        results,
        options.selection._replace(scopes=scopes),
        has_coverage=options.has_coverage,
    )


def _work(
    discoveries: Sequence[Discovery],
    params: Mapping[str, str],
    scratch: str,
    options: MatrixOptions,
) -> Work:
    limits = discoveries[0].lit_config.parallelism_groups
    groups = {group: semaphore(places) for group, places in limits.items() if places}
    toolchains = (Toolchain(found.ptxas, params) for found in discoveries)
    for_own_suites = [options_from(params, each, scratch, is_bundled=False) for each in toolchains]
    return Work(discoveries, for_own_suites, groups, options.timeout, options.keeps_every_log)


def _select(discoveries: Sequence[Discovery], selection: Selection) -> dict[str, Any]:
    """The tests that the filters and the shard leave, in order of name."""
    tests = {name: test for found in discoveries for name, test in found.tests.items()}
    names = sorted(tests)
    if selection.filter or selection.filter_out:
        names = [n for n in names if selection.passes_filters(n, tests[n].getFullName())]
    if not names:
        raise BadInput(f"the filter matches none of the {len(tests)} tests")
    if selection.shard:
        names = shard_of(names, *selection.shard)
    return {name: tests[name] for name in names}


def _toolkit(found: Discovery, needs_families: bool) -> Toolkit:
    """The ptxas of `found`, with all that its tests' configs learnt about it and its companions."""
    report = deepen(found.ptxas, instructions=needs_families)
    features: set[str] = set()
    companions: dict[str, ToolReport] = {}
    for config in found.configs:
        features |= config.available_features
        if isinstance(config.test_format, Format):
            toolchain = config.test_format.options.toolchain
            companions |= toolchain.companions
            if toolchain.ptxas and toolchain.ptxas.families is not None:
                report = replace(report, families=toolchain.ptxas.families)
    advice = {
        name: tool.advice or f"this is {name} {tool.version}; name another with --{name}"
        for name, tool in companions.items()
    }
    return Toolkit(report, frozenset(features - report.features), advice)
