"""Run lit tests on one toolkit or many.

PATH is a lit suite whose config calls ptxprobe.lit.configure, a plain folder of tests (which gets
the bundled config), or a bundled suite such as `ptx` or `nvptx`. The default is all bundled suites.

examples:
  ptxprobe test
  ptxprobe test ptx --ptxas 11.8 --ptxas 13.5
  ptxprobe test my-tests --ptxas all --output baseline.json
  ptxprobe test my-tests --ptxas all --baseline baseline.json --html report.html
  ptxprobe test nvptx --llc build/bin/llc --require gpu-sm_90a
"""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Iterable, Iterator

from ptxprobe import storage
from ptxprobe.cli import fuller_toolkit, gating, options, repeats
from ptxprobe.errors import BadInput
from ptxprobe.features.requirement import judge
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.matrix.results import Result, Selection
from ptxprobe.matrix.runner import MatrixOptions, run_matrix
from ptxprobe.reports import requirement
from ptxprobe.reports.style import one_line, printable, style_for
from ptxprobe.runner.options import INTERPRET_CHOICES
from ptxprobe.tools.ptxas.selection import select


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH")
    options.add_ptxas(parser)
    options.add_companions(parser)
    parser.add_argument(
        "--require",
        action="append",
        default=[],
        metavar="EXPR",
        help="fail at once unless this holds for every toolkit",
    )
    options.add_no_cache(parser)
    parser.add_argument(
        "--no-fast-path", action="store_true", help="have lit's shell start every command"
    )
    parser.add_argument(
        "--interpret",
        choices=INTERPRET_CHOICES,
        help="when to interpret launches; the default, auto, does so where no GPU can run them",
    )
    parser.add_argument(
        "--coverage",
        action="store_true",
        help="say which instruction families, SMs and ISAs went through each ptxas",
    )
    parser.add_argument(
        "--work-dir", metavar="DIR", help="keep the bundled config's %%t files here"
    )

    lit = parser.add_argument_group("as in lit")
    options.add_jobs(lit)
    for name, verb in (("filter", "run only"), ("filter-out", "leave out")):
        default = _lit_variable(name)
        text = f"{verb} the tests whose names match"
        lit.add_argument(f"--{name}", type=_regex, default=default, metavar="REGEX", help=text)
    lit.add_argument("--timeout", type=_whole_seconds, metavar="SECONDS", help="for each test")
    lit.add_argument("-v", "--verbose", action="store_true", help="show each failure's output")
    lit.add_argument("-a", "--show-all", action="store_true", help="show every test's output")
    lit.add_argument(
        "-D", "--param", action="append", default=[], metavar="NAME=VALUE", help="for the config"
    )
    for name, text in (("num-shards", "split the tests N ways"), ("run-shard", "run the Nth part")):
        default = _lit_variable(name)
        lit.add_argument(
            f"--{name}", type=options.positive_int, default=default, metavar="N", help=text
        )
    gating.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    options.apply_no_cache(arguments)
    params, more_ptxas, required = _parameters(arguments)
    toolkits = select([*arguments.ptxas, *more_ptxas])
    judgements = [judge(e, Toolchain(ptxas, params)) for e in required for ptxas in toolkits]
    if unmet := [judgement for judgement in judgements if not judgement.holds]:
        sys.stderr.write(
            f"ptxprobe: --require: {requirement.as_text(unmet, style_for(sys.stderr))}"
        )
        sys.stdout.write(requirement.as_json(unmet) if arguments.format == "json" else "")
        return 1
    settings = MatrixOptions(
        Selection((), arguments.filter or "", arguments.filter_out or "", _shard(arguments)),
        params,
        arguments.jobs,
        arguments.timeout,
        keeps_every_log=arguments.show_all,
        has_coverage=arguments.coverage,
    )
    paths = [_resolve(path) for path in arguments.paths] or [str(storage.bundled("test-suites"))]
    finished = run_matrix(paths, toolkits, settings, lambda *run: _narrate(arguments, *run))
    given = tuple(f"./{path}" if path.startswith("-") else path for path in arguments.paths)
    again = [f"-D{name}={value}" for name, value in params.items()]
    again += [f"--timeout={arguments.timeout}"] if arguments.timeout is not None else []
    finished = finished._replace(paths=given, options=tuple(again))
    status = gating.gate_and_publish(arguments, finished, is_every_toolkit="all" in arguments.ptxas)
    if not (arguments.paths or arguments.ptxas):
        fuller_toolkit.suggest(toolkits[0])
    return status


def _parameters(arguments: argparse.Namespace) -> tuple[dict[str, str], list[str], list[str]]:
    """lit's parameters, and apart from them the two that add up: toolkits and requirements."""
    adding: dict[str, list[str]] = {"ptxas": [], "ptxas-require": list(arguments.require)}
    definitions = []
    for definition in arguments.param:
        name, _, value = definition.partition("=")
        if name in adding:
            adding[name].append(value)
        else:
            definitions.append(definition)
    own = {
        "work-dir": arguments.work_dir,
        "interpret": arguments.interpret,
        "fast-path": "0" if arguments.no_fast_path else None,
    }
    given = options.companion_choices(arguments) | {k: v for k, v in own.items() if v}
    return repeats.parameters(definitions, given), adding["ptxas"], adding["ptxas-require"]


def _lit_variable(option: str) -> str | None:
    return os.environ.get(f"LIT_{option.upper().replace('-', '_')}") or None


def _resolve(path: str) -> str:
    bundled = storage.bundled("test-suites") / path
    return str(bundled) if not os.path.exists(path) and bundled.exists() else path


def _narrate(
    arguments: argparse.Namespace, tests: Iterable[list[Result]], total: int
) -> Iterator[list[Result]]:
    """Tell of each failure as it happens, on stderr when stdout is for a document."""
    stream = sys.stdout if arguments.format == "text" else sys.stderr
    style = style_for(stream)
    for results in options.with_progress(tests, total, "tests"):
        for result in results:
            if result.failed or arguments.show_all:
                status = style(result.status, "red" if result.failed else "green")
                lines = [f"{status}: {one_line(result.test)} on {result.toolkit}"]
                # A mistake in the test itself is short, and is of no use unseen.
                if arguments.verbose or arguments.show_all or result.status == "UNRESOLVED":
                    lines += [printable(result.log).rstrip(), ""]
                options.say("\n".join(lines), stream)
        yield results


def _shard(arguments: argparse.Namespace) -> tuple[int, int] | None:
    number, count = arguments.run_shard, arguments.num_shards
    if (number is None) != (count is None):
        raise BadInput("--num-shards and --run-shard go together")
    if number and number > count:
        raise BadInput(f"--run-shard must be from 1 to {count}")
    return (number, count) if number else None


def _regex(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None
    return text


def _whole_seconds(text: str) -> int:
    return 0 if text == "0" else options.positive_int(text)
