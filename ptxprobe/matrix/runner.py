"""Run tests on several toolkits."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.lit.bundled import share_gpu
from ptxprobe.lit.format import Format
from ptxprobe.matrix.discovery import Discovery, discover
from ptxprobe.matrix.results import Result, Run, Selection, Toolkit
from ptxprobe.matrix.worker import Work, run_everywhere
from ptxprobe.process.scratch import TEMPORARY_VARIABLES, shared_scratch
from ptxprobe.process.threads import core_count
from ptxprobe.process.workers import in_workers, semaphore
from ptxprobe.values.report import Report, ToolReport

# Given each test's results as they come, and how many tests there are; passes them on.
Observer = Callable[[Iterable[list[Result]], int], Iterable[list[Result]]]


class Options(NamedTuple):
    selection: Selection = Selection()
    params: Mapping[str, str] = {}
    """lit's `-D` parameters."""
    jobs: int | None = None
    timeout: int | None = None
    fast: bool = True
    keeps_every_log: bool = False


def run_matrix(
    paths: Sequence[str],
    toolkits: Sequence[Report],
    options: Options,
    observe: Observer = lambda results, _: results,
) -> Run:
    share_gpu(options.params)
    with shared_scratch() as scratch:
        params = {"work-dir": scratch, "fast-path": str(options.fast), **options.params}
        with contextlib.redirect_stdout(sys.stderr):  # A config may print, and stdout may be JSON.
            discoveries = [discover(paths, ptxas, params, options.timeout) for ptxas in toolkits]
        for config in (config for found in discoveries for config in found.configs):
            config.environment.update(dict.fromkeys(TEMPORARY_VARIABLES, scratch))
        names = _select(discoveries, options.selection)
        limits = discoveries[0].lit_config.parallelism_groups
        groups = {group: semaphore(places) for group, places in limits.items() if places}
        work = Work(discoveries, groups, scratch, options.fast, options.keeps_every_log)
        running = in_workers(run_everywhere, work, names, options.jobs or core_count())
        with contextlib.closing(running):
            results = [result for each in observe(running, len(names)) for result in each]
    return Run(
        tuple(map(_toolkit, discoveries)),
        tuple(sorted(results, key=lambda result: (result.test, result.toolkit.parts))),
        options.selection._replace(scopes=discoveries[0].scopes),
    )


def _select(discoveries: Sequence[Discovery], selection: Selection) -> list[str]:
    tests = {name: test for found in discoveries for name, test in found.tests.items()}
    names = sorted(tests)
    if selection.filter or selection.filter_out:
        names = [n for n in names if selection.passes_filters(n, tests[n].getFullName())]
    if not names:
        raise BadInput(f"the filter matches none of the {len(tests)} tests")
    if selection.shard:
        from lit.main import filter_by_shard  # Slow to import.

        names = filter_by_shard(names, *selection.shard, discoveries[0].lit_config)
    return names


def _toolkit(found: Discovery) -> Toolkit:
    report = found.ptxas
    features: set[str] = set()
    companions: dict[str, ToolReport] = {}
    for config in found.configs:
        features |= config.available_features
        if isinstance(config.test_format, Format):
            toolchain = config.test_format.toolchain
            companions |= toolchain.companions
            if toolchain.ptxas and toolchain.ptxas.families is not None:
                report = replace(report, families=toolchain.ptxas.families)
    advice = {
        name: tool.advice or f"this is {name} {tool.version}; name another with --{name}"
        for name, tool in companions.items()
    }
    return Toolkit(report, frozenset(features - report.features), advice)
