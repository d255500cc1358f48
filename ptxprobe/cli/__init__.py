"""The command line. Each command is a module here with `add_arguments` and `run`.

A module's docstring is its help text. Only the chosen one is imported.
"""

from __future__ import annotations

import argparse
import errno
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import ptxprobe
from ptxprobe.cli.repeats import refuse_repeats
from ptxprobe.errors import NO_ANSWER, BadInput, PtxprobeError
from ptxprobe.process.signals import exit_on_termination
from ptxprobe.reports.style import printable

COMMANDS = {
    "report": "what this ptxas supports (the default command)",
    "require": "evaluate a lit expression, and say which toolkit would satisfy it",
    "toolkits": "list every ptxas on this machine",
    "install": "fetch toolkits from NVIDIA's wheels",
    "diff": "features gained and lost between two toolkits or saved reports",
    "verify": "build PTX on one toolkit or many, and show what changes for each kernel",
    "test": "run the bundled suites, or yours, on one toolkit or many",
    "shards": "print a CI job matrix that splits `test` into shards",
    "merge": "join the results of shards into one report and one verdict",
    "run": "assemble a module, launch its kernels on the GPU and check the results",
    "sass": "show a module's machine code, or how it differs between two toolkits",
    "bugs": "which known bugs a ptxas has",
    "reduce": "shrink a module on which ptxas fails to a few lines",
    "lint": "find and mend wrong ptxas guards in lit tests",
    "cache": "show or clear the cache",
}

_EXAMPLES = """\
examples:
  ptxprobe                                  the feature report
  ptxprobe --instructions --family 'mma*'   which SMs take which instructions
  ptxprobe require 'ptxas-sm_90a && ptxas-isa-8.0'
  ptxprobe install 11.8 12.9 13.0
  ptxprobe diff 12.9 13.0
  ptxprobe verify kernels/ --ptxas all
  ptxprobe test --ptxas all --baseline baseline.json
  ptxprobe lint llvm/test/CodeGen/NVPTX --fix

Exit status: 0 holds, 1 the check failed, 2 no answer.
`ptxprobe COMMAND --help` lists a command's options."""

_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}\nSee `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    _prepare_process()
    try:
        status = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except PtxprobeError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        print("ptxprobe: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except MemoryError:
        return _fail("out of memory; try fewer jobs or smaller inputs")
    except OSError as error:
        # Python flushes stdout once more as it exits, and would complain again.
        _drop_unwritable_output()
        if _is_closed_pipe(error):
            return _PIPE_CLOSED
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _prepare_process() -> None:
    """Undo what a daemon or a narrow console may have handed down."""
    exit_on_termination()
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["help"] and arguments[1:]:
        arguments = [arguments[1], "--help"]
    if arguments[:1] in (["-h"], ["--help"], ["help"]):
        print(_overview())
        return 0
    if arguments[:1] == ["--version"]:
        print(f"ptxprobe {ptxprobe.__version__}")
        return 0
    command = _take_command(arguments)
    module = importlib.import_module(f"ptxprobe.cli.{command}")
    parser = _Parser(
        prog=f"ptxprobe {command}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    refuse_repeats(parser)
    module.add_arguments(parser)
    # Mixing lets options stand between paths, but loses track of `--`.
    parse = parser.parse_args if "--" in arguments else parser.parse_intermixed_args
    status: int = module.run(parse(arguments))
    return status


def _take_command(arguments: list[str]) -> str:
    """Remove the command from `arguments`. `--ptxas X` and `--format F` may come before it."""
    at = 0
    while at < len(arguments) and arguments[at].partition("=")[0] in ("--ptxas", "--format"):
        at += 1 if "=" in arguments[at] else 2
    if at >= len(arguments) or arguments[at].startswith("-"):
        return "report"
    if arguments[at] not in COMMANDS:
        raise BadInput(f"unknown command {arguments[at]!r}; choose from {', '.join(COMMANDS)}")
    return arguments.pop(at)


def _overview() -> str:
    commands = "".join(f"  {name:<10}{job}\n" for name, job in COMMANDS.items())
    return (
        "usage: ptxprobe [COMMAND] [--ptxas PATH|VERSION|all] [--format FORMAT] ...\n"
        "       ptxprobe --version\n\n"
        f"Ask the real ptxas what it supports.\n\ncommands:\n{commands}\n{_EXAMPLES}"
    )


def _fail(message: str) -> int:
    print(f"ptxprobe: error: {printable(message)}", file=sys.stderr)
    return NO_ANSWER


def _is_closed_pipe(error: OSError) -> bool:
    """Whether `error` is a write to a closed pipe, which Windows calls an invalid argument."""
    is_invalid_write = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid_write)


def _drop_unwritable_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
