"""Build PTX on one toolkit or many, and show what changes for each kernel.

PATH is a PTX file, a folder, a fatbin, object, library, program or wheel, a `cuobjdump -ptx` dump,
or `-` for stdin. Each module is built as a whole program for its own SM. The exit status is 1
unless every verdict is ok or warning; with --baseline, it is 1 if something got worse.

examples:
  ptxprobe verify my.whl --ptxas 12.8 --ptxas 13.5
  ptxprobe verify ~/.triton/cache --ptxas all --isa auto
  ptxprobe verify kernels/ --output kernels.json
  ptxprobe verify kernels/ --baseline kernels.json --tolerance spills=16
  llc -mcpu=sm_90 < k.ll | ptxprobe verify - --arch all --flags='-O1 -lineinfo'
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import os
from collections.abc import Sequence

from ptxprobe.cli import options, publish
from ptxprobe.cli.machine_code import add_nvdisasm
from ptxprobe.errors import BadInput
from ptxprobe.gate.assemblies import GatedBuilds, Rules, review
from ptxprobe.gate.kernels import Tolerances
from ptxprobe.process.scratch import shared_scratch
from ptxprobe.reports.verify import text
from ptxprobe.reports.verify.sheet import sheet_of
from ptxprobe.reports.verify.summary import BugStep, Summary
from ptxprobe.tools.ptxas.selection import select
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target
from ptxprobe.verify import saved
from ptxprobe.verify.api import as_isa
from ptxprobe.verify.batch import build_all
from ptxprobe.verify.request import AUTO, DEFAULT_SECONDS, INSIDE, Recipe, Source
from ptxprobe.verify.results import Assembly
from ptxprobe.verify.sources import find_sources

_EVERY_ARCH = "all"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    options.add_ptxas(parser)
    options.add_jobs(parser)
    options.add_no_cache(parser)
    _add_build_options(parser.add_argument_group("the build"))
    _add_gate_options(parser.add_argument_group("the gate"))
    _add_display_options(parser.add_argument_group("what is shown"))
    parser.add_argument("--cuobjdump", metavar="X", help="a path; it takes PTX out of binaries")
    add_nvdisasm(parser)
    publish.add_arguments(parser, "save the results, for --baseline")


def _add_build_options(group: options.Parser) -> None:
    add = group.add_argument
    add(
        "--arch",
        action="append",
        default=[],
        metavar="SM",
        help="build for this SM; repeat it, or give `all` for every SM that takes the module",
    )
    add("--retarget", action="store_true", help="take the nearest SM where a toolkit has lost one")
    add("--relocatable", action="store_true", help="pass -c, so that symbols may be undefined")
    add("--whole-program", action="store_true", help="do not pass -c, which is the default")
    add("--isa", metavar="ISA", help="put this .version in; `auto` lowers those that are too new")
    options.add_ptxas_flags(group)
    add(
        "--timeout",
        type=options.seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="for each module (default: %(default)g)",
    )


def _add_gate_options(group: options.Parser) -> None:
    add = group.add_argument
    add("--strict", action="store_true", help="fail on warnings and performance advisories")
    add(
        "--baseline",
        type=saved.load,
        metavar="FILE",
        help="fail only on what is worse than in results saved by --output",
    )
    add(
        "--tolerance",
        action="append",
        default=[],
        metavar="NAME=N",
        help="allow this much more: spills or stack (bytes), occupancy (points lost), registers",
    )


def _add_display_options(group: options.Parser) -> None:
    add = group.add_argument
    add("-v", "--verbose", action="store_true", help="every module, kernel, change and message")
    add("--lowest-isa", action="store_true", help="the lowest PTX ISA with which each builds")
    add("--guards", action="store_true", help="the lit guard that each module needs")
    add("--no-bugs", action="store_true", help="do not probe which known bugs come and go")
    add(
        "--block-size",
        type=options.positive_int,
        metavar="N",
        help="threads in a block, for the occupancy of kernels that state none",
    )


def run(arguments: argparse.Namespace) -> int:
    options.apply_no_cache(arguments)
    recipe, tolerances = _recipe(arguments), _tolerances(arguments)
    toolkits = select(arguments.ptxas)
    with shared_scratch() as scratch:
        found = find_sources(arguments.paths, scratch, arguments.cuobjdump)
        results = _build(found.sources, toolkits, recipe, arguments.jobs)
    unselected = _unselected(arguments.baseline, found.sources)
    rules = Rules(arguments.baseline, tolerances, arguments.strict, unselected)
    reviewed = review(results, [toolkit.version for toolkit in toolkits], rules)
    bugs = () if arguments.no_bugs else _bug_steps(toolkits, reviewed, arguments.nvdisasm)
    summary = Summary(results, toolkits, rules, reviewed, found.left_out, bugs)
    sheet = sheet_of(summary)
    shown = {"verbose": arguments.verbose, "guards": arguments.guards}

    def as_json(is_saved: bool) -> str:
        from ptxprobe.reports.verify import document  # For its guards, it loads all of lint.

        return document.render(summary, sheet.conclusion, is_saved=is_saved)

    return publish.publish(
        arguments, sheet, lambda style: text.render(summary, sheet, style, **shown), as_json
    )


def _recipe(arguments: argparse.Namespace) -> Recipe:
    if arguments.relocatable and arguments.whole_program:
        raise BadInput("give --relocatable or --whole-program, not both")
    return Recipe(
        arches=tuple(Target.from_any(arch) for arch in arguments.arch if arch != _EVERY_ARCH),
        takes_every_arch=_EVERY_ARCH in arguments.arch,
        relocatable=arguments.relocatable,
        retarget=arguments.retarget,
        isa=arguments.isa if arguments.isa in (None, AUTO) else as_isa(arguments.isa),
        flags=tuple(arguments.flags),
        block_size=arguments.block_size,
        finds_lowest_isa=arguments.lowest_isa,
        timeout=arguments.timeout,
    )


def _tolerances(arguments: argparse.Namespace) -> Tolerances:
    if arguments.tolerance and not arguments.baseline:
        raise BadInput("--tolerance needs --baseline; without one, no change fails the run")
    given: dict[str, float] = {}
    for name, _, number in (setting.partition("=") for setting in arguments.tolerance):
        if name not in Tolerances._fields or not number.replace(".", "", 1).isdecimal():
            names = ", ".join(Tolerances._fields)
            raise BadInput(
                f"--tolerance takes NAME=NUMBER, as in spills=16; NAME is one of {names}"
            )
        if given.setdefault(name, float(number)) != float(number):
            raise BadInput(f"--tolerance {name} was given twice")
    return Tolerances(**given)


def _build(
    sources: Sequence[Source], toolkits: Sequence[Report], recipe: Recipe, jobs: int | None
) -> list[Assembly]:
    """The results in the order of the modules, their SMs and the toolkits."""
    # With `--arch all` the number of builds is not known, and a total of 0 shows only a count.
    builds = 0 if recipe.takes_every_arch else len(set(recipe.arches)) or 1
    with contextlib.closing(build_all(sources, toolkits, recipe, jobs)) as pending:
        total = len(sources) * len(toolkits) * builds
        results = list(options.with_progress(pending, total, "modules"))
    modules = {source.name: at for at, source in enumerate(sources)}
    versions = {toolkit.version: at for at, toolkit in enumerate(toolkits)}
    return sorted(
        results,
        key=lambda each: (modules[each.file], each.is_variant and each.sm, versions[each.toolkit]),
    )


def _unselected(baseline: saved.Baseline | None, sources: Sequence[Source]) -> set[str]:
    """The files of the baseline that are still there, but that this run was not given."""
    files = {result.container for result in baseline.results} if baseline else set()
    return set(filter(os.path.isfile, files - {s.name.partition(INSIDE)[0] for s in sources}))


def _bug_steps(
    toolkits: Sequence[Report], reviewed: GatedBuilds, nvdisasm: str | None
) -> list[BugStep]:
    """The bugs that come and go from the baseline's toolkits, or from each toolkit to the next."""
    pairs = [(old, new) for new, old in reviewed.decision.pairing.pairs]
    pairs = pairs or list(itertools.pairwise(toolkit.version for toolkit in toolkits))
    if not (steps := [(old, new) for old, new in pairs if old != new]):
        return []
    from ptxprobe import atlas
    from ptxprobe.bugs.probe import all_with_bugs
    from ptxprobe.features.difference import bug_changes

    known = {each.version: each for each in all_with_bugs(toolkits, nvdisasm)}
    if any(old not in known for old, _ in steps):  # A baseline's toolkit is not there to be asked.
        known = {each.version: each for each in atlas.toolkits(families=False)} | known
    return [
        BugStep(old, new, bug_changes(known[old], known[new])) for old, new in steps if old in known
    ]
