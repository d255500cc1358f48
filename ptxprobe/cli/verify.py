"""Assemble PTX files on one toolkit or many, with -arch taken from each header.

PATH is a file, a folder (searched for *.ptx) or `-` for stdin. The exit status is 1 unless every
verdict is ok or warning.

examples:
  ptxprobe verify kernels/ --ptxas all
  llc -mcpu=sm_90 < k.ll | ptxprobe verify - --ptxas 12.4 --ptxas 13.0
  ptxprobe verify k.ptx --arch sm_90a --whole-program --flags='-O1 -lineinfo'
"""

from __future__ import annotations

import argparse
import contextlib
import os
import shlex
import sys

from ptxprobe.cli import options, publish
from ptxprobe.errors import BadInput
from ptxprobe.inputs import MODULE_LIMIT, files_in, read_file, read_stream
from ptxprobe.reports import assemblies
from ptxprobe.tools.ptxas.selection import select
from ptxprobe.values.target import Target, is_target
from ptxprobe.verify import STDIN, Settings, Source, verify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    options.add_ptxas(parser)
    parser.add_argument("--arch", type=_target, metavar="SM", help="assemble for this SM")
    parser.add_argument(
        "--whole-program", action="store_true", help="leave out -c, so undefined symbols fail"
    )
    parser.add_argument(
        "-X",
        "--flags",
        action="extend",
        type=shlex.split,
        default=[],
        metavar="FLAGS",
        help="for ptxas, as in --flags='-O0 -g' or -X=-O0",
    )
    parser.add_argument(
        "--timeout",
        type=options.seconds,
        default=Settings().timeout,
        metavar="SECONDS",
        help="for each module (default: %(default)g)",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="list every file")
    options.add_jobs(parser)
    options.add_no_cache(parser)
    publish.add_arguments(parser, "save the JSON report")


def run(arguments: argparse.Namespace) -> int:
    options.apply_no_cache(arguments)
    if any(flag.partition("=")[0] in ("-arch", "--gpu-name") for flag in arguments.flags):
        raise BadInput("choose the SM with --arch, so that the verdicts know of it")
    toolkits = select(arguments.ptxas)
    paths = [path for path in arguments.paths if path != "-"]
    # A pipe can be read only once, so ptxas cannot be given its name.
    sources = [
        Source(path, None if os.path.isfile(path) else read_file(path, MODULE_LIMIT))
        for path in files_in(paths, [".ptx"])
    ]
    if "-" in arguments.paths:
        sources.append(Source(STDIN, read_stream(sys.stdin.buffer, STDIN, MODULE_LIMIT)))
    if not sources:
        raise BadInput(f"no .ptx files in {', '.join(paths)}")
    settings = Settings(
        arguments.arch, arguments.whole_program, tuple(arguments.flags), arguments.timeout
    )
    pending = verify(sources, toolkits, settings, arguments.jobs)
    with contextlib.closing(pending):
        results = list(options.with_progress(pending, len(sources) * len(toolkits), "modules"))
    sheet = assemblies.sheet_of(results, toolkits)
    return publish.publish(
        arguments,
        sheet,
        lambda style: assemblies.as_text(results, sheet, settings, style, arguments.verbose),
        lambda _: assemblies.as_json(results, settings),
    )


def _target(text: str) -> Target:
    if not is_target(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not an SM such as sm_90 or sm_90a")
    return Target(text)
