"""Options and habits that several commands share."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

from ptxprobe import cache
from ptxprobe.errors import BadInput
from ptxprobe.tools.ptxas.selection import select
from ptxprobe.tools.registry import COMPANIONS, TOOLS
from ptxprobe.values.report import Report

Item = TypeVar("Item")
Parser = argparse._ActionsContainer  # A parser, or one of its groups.


def add_ptxas(parser: argparse.ArgumentParser, *, many: bool = True) -> None:
    parser.add_argument(
        "--ptxas",
        action="append",
        default=[],
        metavar="X",
        help="a path or a version" + (", or `all`; repeat it for several" if many else ""),
    )


def one_ptxas(arguments: argparse.Namespace) -> Report:
    report, *others = select(arguments.ptxas)
    if others:
        raise BadInput("this takes one toolkit; give --ptxas once, with a path or a version")
    return report


def add_companions(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("other tools (`none` does without one)")
    for name in COMPANIONS:
        group.add_argument(f"--{name}", metavar="X", help=TOOLS[name].choice)


def companion_choices(arguments: argparse.Namespace) -> dict[str, str]:
    return {name: choice for name in COMPANIONS if (choice := getattr(arguments, name))}


def add_format(parser: Parser, formats: Iterable[str] = ("text", "json")) -> None:
    parser.add_argument("--format", choices=list(formats), default="text", help="default: text")


def add_jobs(parser: Parser) -> None:
    parser.add_argument(
        "-j", "--jobs", "--workers", type=positive_int, metavar="N", help="default: one a core"
    )


def add_ptxas_flags(parser: Parser) -> None:
    parser.add_argument(
        "-X",
        "--flags",
        action="extend",
        type=shlex.split,
        default=[],
        metavar="FLAGS",
        help="for ptxas, as in --flags='-O0 -g' or -X=-O0",
    )


def add_no_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-cache", action="store_true", help="neither use nor keep ptxas's earlier results"
    )


def apply_no_cache(arguments: argparse.Namespace) -> None:
    """Through the environment, which reaches every worker and tool."""
    if arguments.no_cache:
        os.environ[cache.BYPASS_VARIABLE] = "1"


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return float(text)


def with_progress(items: Iterable[Item], total: int, unit: str) -> Iterator[Item]:
    """A bar on stderr while `items` are taken, if somebody is watching."""
    if not sys.stderr.isatty():
        return iter(items)
    from tqdm import tqdm

    return iter(tqdm(items, total=total, unit=f" {unit}", leave=False, delay=0.2))


def say(text: str, stream: TextIO) -> None:
    """Print a line without tearing a progress bar."""
    if "tqdm" in sys.modules:
        sys.modules["tqdm"].tqdm.write(text, stream)
    else:
        print(text, file=stream, flush=True)
