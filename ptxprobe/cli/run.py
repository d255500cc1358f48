"""Assemble a module for the GPU at hand, launch its kernels and check the results.

FILE has the launch comments and, unless --ptx is given, the PTX too:

  // BUFFER: x f32[4] = 1 2 3 4
  // BUFFER: y f32[4] = fill 1
  // LAUNCH: saxpy<<<1, 4>>>(f32 2, x, y)
  // EXPECT: y = 3 5 7 9

examples:
  ptxprobe run saxpy.ptx --ptxas 12.8
  llc < saxpy.ll | ptxprobe run saxpy.ll --ptx -
  ptxprobe run saxpy.ptx --check-only          needs no GPU

Exit status: 0 every launch held, 1 one did not, 2 a mistake in the comments or no GPU.
What the kernels print goes to stdout, and the verdict to stderr.
"""

from __future__ import annotations

import argparse
import os
import shlex
import sys

from ptxprobe.cli import options
from ptxprobe.inputs import MODULE_LIMIT, TEST_LIMIT, read_file, read_stream
from ptxprobe.launch.comments import parse_plan
from ptxprobe.reports import launches
from ptxprobe.reports.style import style_for
from ptxprobe.tools.gpu.run import LAUNCH_SECONDS, check_module, run_module


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file with launch comments, or - for stdin")
    parser.add_argument("--ptx", metavar="FILE", help="where the PTX is, or - for stdin")
    parser.add_argument("--data", metavar="DIR", help="where @file.npy starts; default: by FILE")
    parser.add_argument(
        "-X", "--flags", action="extend", type=shlex.split, default=[], help="for ptxas: -X=-O1"
    )
    parser.add_argument(
        "--check-only", action="store_true", help="only check the comments against the kernels"
    )
    parser.add_argument(
        "--timeout",
        type=options.seconds,
        default=LAUNCH_SECONDS,
        metavar="SECONDS",
        help=f"for each launch; default: {LAUNCH_SECONDS:g}",
    )
    options.add_ptxas(parser, many=False)
    options.add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    text = _read(arguments.file, TEST_LIMIT)
    name = "<stdin>" if arguments.file == "-" else arguments.file
    plan = parse_plan(text, name, arguments.data or os.path.dirname(arguments.file))
    ptx = text if arguments.ptx in (None, arguments.file) else _read(arguments.ptx, MODULE_LIMIT)
    ptxas = result = None
    if arguments.check_only:
        check_module(ptx, plan, arguments.flags)
    else:
        ptxas = options.one_ptxas(arguments)
        result = run_module(ptxas, ptx, plan, flags=arguments.flags, timeout=arguments.timeout)
    if arguments.format == "json":
        sys.stdout.write(launches.as_json(plan, ptxas, result))
    else:
        sys.stdout.buffer.write(result.execution.stdout if result else b"")
        sys.stdout.flush()
        print(launches.as_text(plan, ptxas, result, style_for(sys.stderr)), file=sys.stderr)
    return int(result is not None and not result.ok)


def _read(path: str, limit: int) -> bytes:
    return read_stream(sys.stdin.buffer, "stdin", limit) if path == "-" else read_file(path, limit)
