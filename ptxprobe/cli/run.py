"""Assemble a module for the GPU at hand, launch its kernels and check the results.

FILE has the launch comments and, unless --ptx is given, the PTX too:

  // BUFFER: x f32[4] = 1 2 3 4
  // BUFFER: y f32[4] = fill 1
  // LAUNCH: saxpy<<<1, 4>>>(f32 2, x, y)
  // EXPECT: y = 3 5 7 9

examples:
  ptxprobe run saxpy.ptx --ptxas 12.8
  llc < saxpy.ll | ptxprobe run saxpy.ll --ptx -
  ptxprobe run saxpy.ptx --cpu                 on the interpreter, with no GPU
  ptxprobe run saxpy.ptx --check-only          only the comments

Exit status: 0 every launch held, 1 one did not, 2 a mistake in the comments, no GPU, or
an instruction that the interpreter does not model.
What the kernels print goes to stdout, and the verdict to stderr.
"""

from __future__ import annotations

import argparse
import math
import os
import shlex
import sys

from ptxprobe.cli import options
from ptxprobe.errors import NO_ANSWER, NotFound
from ptxprobe.inputs import MODULE_LIMIT, TEST_LIMIT, read_file, read_stream
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution, RunResult, Verdict
from ptxprobe.reports import launches
from ptxprobe.reports.style import style_for
from ptxprobe.tools.launching import LAUNCH_SECONDS, check_module
from ptxprobe.values.report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file with launch comments, or - for stdin")
    parser.add_argument("--ptx", metavar="FILE", help="where the PTX is, or - for stdin")
    parser.add_argument("--data", metavar="DIR", help="where @file.npy starts; default: by FILE")
    parser.add_argument(
        "-X", "--flags", action="extend", type=shlex.split, default=[], help="for ptxas: -X=-O1"
    )
    parser.add_argument(
        "--cpu", action="store_true", help="interpret the PTX, with no GPU or ptxas"
    )
    parser.add_argument(
        "--check-only", action="store_true", help="only check the comments against the kernels"
    )
    parser.add_argument(
        "--timeout",
        type=options.seconds,
        metavar="SECONDS",
        help=f"for each launch; default: {LAUNCH_SECONDS:g} on a GPU, none with --cpu",
    )
    options.add_ptxas(parser, many=False)
    options.add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    text = _read(arguments.file, TEST_LIMIT)
    name = "<stdin>" if arguments.file == "-" else arguments.file
    plan = parse_plan(text, name, arguments.data or os.path.dirname(arguments.file))
    ptx = text if arguments.ptx in (None, arguments.file) else _read(arguments.ptx, MODULE_LIMIT)
    if arguments.check_only:
        check_module(ptx, plan, arguments.flags)
        shown = launches.checked(plan)
    elif arguments.cpu:
        shown = launches.interpreted(plan, _on_cpu(ptx, plan, arguments))
    else:
        shown = launches.launched(plan, *_on_gpu(ptx, plan, arguments))
    if arguments.format == "json":
        sys.stdout.write(launches.as_json(shown))
    else:
        sys.stdout.buffer.write(shown.stdout)
        sys.stdout.flush()
        print(launches.as_text(shown, style_for(sys.stderr)), file=sys.stderr)
    return {"checked": 0, Verdict.OK: 0, Verdict.UNSUPPORTED: NO_ANSWER}.get(shown.verdict, 1)


def _on_cpu(ptx: bytes, plan: Plan, arguments: argparse.Namespace) -> Execution:
    from ptxprobe.tools.cpu.run import interpret_module

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy starts faster so.
    return interpret_module(ptx, plan, (arguments.timeout or math.inf) * len(plan.launches))


def _on_gpu(ptx: bytes, plan: Plan, arguments: argparse.Namespace) -> tuple[Report, RunResult]:
    from ptxprobe.tools.gpu.run import run_module

    try:
        ptxas, timeout = options.one_ptxas(arguments), arguments.timeout or LAUNCH_SECONDS
        return ptxas, run_module(ptxas, ptx, plan, flags=arguments.flags, timeout=timeout)
    except NotFound as error:
        raise NotFound(f"{error}; --cpu interprets the PTX, with no GPU and no ptxas") from None


def _read(path: str, limit: int) -> bytes:
    return read_stream(sys.stdin.buffer, "stdin", limit) if path == "-" else read_file(path, limit)
