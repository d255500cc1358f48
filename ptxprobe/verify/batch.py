"""Make the builds: one at a time, or a whole run's on all cores."""

from __future__ import annotations

import bisect
import dataclasses
from collections import deque
from collections.abc import Generator, Iterator, Sequence

from ptxprobe.tools.ptxas.build import build, cached_build, fresh_build
from ptxprobe.values.report import Report
from ptxprobe.values.version import Isa
from ptxprobe.verify.attempts import Attempt, attempts_on
from ptxprobe.verify.request import Recipe, Source
from ptxprobe.verify.results import Assembly
from ptxprobe.verify.verdicts import assembly_of


def build_one(source: Source, ptxas: Report, recipe: Recipe) -> Assembly:
    """Build a module for the one SM that `recipe` gives it."""
    module = source.read()
    [result] = attempts_on(source, module, ptxas, recipe)
    if isinstance(result, Attempt):
        given = result.input_from(module)
        result = assembly_of(result, given, build(result.order, given), recipe)
    return with_lowest_isa(result, source, ptxas, recipe) if recipe.finds_lowest_isa else result


def build_all(
    sources: Sequence[Source], toolkits: Sequence[Report], recipe: Recipe, jobs: int | None
) -> Generator[Assembly, None, None]:
    """Build every module on every toolkit, in no particular order.

    The cache is read on this thread, which is much faster than on many. The largest modules start
    first, so that no core is left to finish a long one alone.
    """
    from ptxprobe.process.threads import in_parallel

    known: deque[Assembly] = deque()

    def unknown() -> Iterator[tuple[Attempt | Assembly, Source, Report]]:
        for source in sorted(sources, key=lambda source: -source.size):
            module = source.read()
            for ptxas in toolkits:
                for attempt in attempts_on(source, module, ptxas, recipe):
                    found = _from_cache(attempt, module, recipe)
                    if isinstance(found, Attempt) or recipe.finds_lowest_isa:
                        yield found, source, ptxas
                    else:
                        known.append(found)

    def finish(work: tuple[Attempt | Assembly, Source, Report]) -> Assembly:
        result, source, ptxas = work
        if isinstance(result, Attempt):  # Read again, or the queue would hold every module.
            given = result.input_from(source.read())
            result = assembly_of(result, given, fresh_build(result.order, given), recipe)
        return with_lowest_isa(result, source, ptxas, recipe) if recipe.finds_lowest_isa else result

    for result in in_parallel(finish, unknown(), jobs):
        yield result
        while known:
            yield known.popleft()
    yield from known


def with_lowest_isa(result: Assembly, source: Source, ptxas: Report, recipe: Recipe) -> Assembly:
    """Add the lowest ISA with which the module builds, found by bisection in about five builds."""
    if not (result.header and result.sm):
        return result
    single = dataclasses.replace(
        recipe,
        arches=(result.sm,),
        takes_every_arch=False,
        finds_lowest_isa=False,
        keeps_cubin=False,
    )

    def builds(isa: Isa) -> bool:
        return build_one(source, ptxas, dataclasses.replace(single, isa=isa)).ok

    highest = result.isa or result.header.isa
    isas = [isa for isa in ptxas.isas if isa <= highest]
    if not isas or not (result.ok or (result.verdict == "too-old" and builds(isas[-1]))):
        return result
    lowest = bisect.bisect_left(isas, True, hi=len(isas) - 1, key=builds)
    return result._replace(lowest_isa=isas[lowest])


def _from_cache(attempt: Attempt | Assembly, module: bytes, recipe: Recipe) -> Attempt | Assembly:
    if isinstance(attempt, Attempt):
        given = attempt.input_from(module)
        if found := cached_build(attempt.order, given):
            return assembly_of(attempt, given, found, recipe)
    return attempt
