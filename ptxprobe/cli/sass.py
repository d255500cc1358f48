"""Show a module's machine code; on two toolkits or more, how it differs from each to the next.

FILE is PTX, or `-` for stdin. It is built as `verify --retarget` builds it. Addresses and padding
are left out. The exit status is 0 whatever the difference, and 1 if the module does not build.

examples:
  ptxprobe sass kernel.ptx
  ptxprobe sass kernel.ptx --ptxas 12.9 --ptxas 13.4
  llc -mcpu=sm_90 < k.ll | ptxprobe sass - --arch sm_100 --kernel 'gemm*' --flags=-O1
"""

from __future__ import annotations

import argparse
import fnmatch
import shlex
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from ptxprobe.cli import options
from ptxprobe.cli.machine_code import add_nvdisasm
from ptxprobe.errors import BadInput, NotFound
from ptxprobe.inputs import MODULE_LIMIT, read_stream
from ptxprobe.process.threads import in_parallel
from ptxprobe.reports.machine_code import FORMATS, Disassembly
from ptxprobe.reports.style import printable, style_for
from ptxprobe.tools.nvdisasm.comparison import FunctionCode
from ptxprobe.tools.nvdisasm.disassembly import disassemble
from ptxprobe.tools.nvdisasm.probe import why_not_read
from ptxprobe.tools.ptxas.cubin import machine_code
from ptxprobe.tools.ptxas.selection import select
from ptxprobe.tools.registry import probe_companion
from ptxprobe.values.report import Report, ToolReport
from ptxprobe.values.target import Target
from ptxprobe.verify.api import as_isa, source_of
from ptxprobe.verify.batch import build_one
from ptxprobe.verify.request import AUTO, Recipe
from ptxprobe.verify.results import Assembly

_NAMES_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE")
    options.add_ptxas(parser)
    add("--arch", metavar="SM", help="build for this SM, in place of the module's own")
    add("--relocatable", action="store_true", help="pass -c, so that symbols may be undefined")
    add("--isa", metavar="ISA", help="put this .version in; `auto` lowers one that is too new")
    text = "for ptxas, as in --flags='-O0 -g' or -X=-O0"
    add("-X", "--flags", action="extend", type=shlex.split, default=[], metavar="FLAGS", help=text)
    text = "show only this kernel or function; repeat it, and * and ? are wildcards"
    add("--kernel", action="append", default=[], metavar="NAME", help=text)
    text = "unchanged lines around each difference (default: %(default)s)"
    add("-U", "--context", type=_line_count, default=3, metavar="N", help=text)
    options.add_format(parser, FORMATS)
    options.add_no_cache(parser)
    add_nvdisasm(parser)


def run(arguments: argparse.Namespace) -> int:
    options.apply_no_cache(arguments)
    nvdisasm = probe_companion("nvdisasm", None, arguments.nvdisasm)
    if not nvdisasm.features:
        raise NotFound(why_not_read(nvdisasm, ""))
    assemblies = _assemblies(arguments, select(arguments.ptxas))
    for each in assemblies:
        if each.message or not each.ok:
            heading = f"{each.file} on ptxas {each.toolkit}: {each.verdict}"
            print(printable(f"{heading}\n{each.message}".rstrip()), file=sys.stderr)
    if not all(each.ok for each in assemblies):
        return 1
    names = _matching(arguments.kernel, (machine_code(each.cubin) for each in assemblies))
    builds = list(in_parallel(partial(_disassembly, nvdisasm, names), assemblies))
    sys.stdout.write(FORMATS[arguments.format](builds, arguments.context, style_for(sys.stdout)))
    return 0


def _assemblies(arguments: argparse.Namespace, toolkits: Sequence[Report]) -> list[Assembly]:
    # Read once, since a pipe can be read only once.
    is_stdin = arguments.file == "-"
    source = source_of(
        read_stream(sys.stdin.buffer, "stdin", MODULE_LIMIT) if is_stdin else Path(arguments.file)
    )
    recipe = Recipe(
        arches=(Target.from_any(arguments.arch),) if arguments.arch else (),
        relocatable=arguments.relocatable,
        retarget=not arguments.arch,
        isa=arguments.isa if arguments.isa in (None, AUTO) else as_isa(arguments.isa),
        flags=tuple(arguments.flags),
        keeps_cubin=True,
    )
    return list(in_parallel(lambda ptxas: build_one(source, ptxas, recipe), toolkits))


def _matching(patterns: Sequence[str], builds: Iterable[Iterable[str]]) -> set[str]:
    names = sorted({name for build in builds for name in build})
    if not names:
        raise BadInput("the module has no kernel, so there is no code; try --relocatable")
    chosen: set[str] = set()
    for pattern in patterns or ["*"]:
        if not (matches := [name for name in names if fnmatch.fnmatchcase(name, pattern)]):
            shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if names[_NAMES_SHOWN:] else "")
            raise BadInput(f"no kernel is called {pattern}; the module has {shown}")
        chosen.update(matches)
    return chosen


def _disassembly(nvdisasm: ToolReport, names: set[str], assembly: Assembly) -> Disassembly:
    assert assembly.arch
    if cause := why_not_read(nvdisasm, assembly.arch):
        raise NotFound(f"{cause}, or another SM with --arch")
    code = machine_code(assembly.cubin)
    listings = disassemble(nvdisasm.path, assembly.cubin)
    functions = {
        name: FunctionCode(listings[name], code[name]) for name in listings if name in names
    }
    return Disassembly(assembly.toolkit, assembly.arch, functions)


def _line_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of lines")
    return int(text)
