"""Shrink a module on which ptxas fails to a few lines that fail in the same way.

That is a crash, an internal error, a timeout, a rejection or a warning, or whatever --test accepts.
If another installed toolkit takes the module, the result stays valid on that one. A module that
`verify` or `test` saved after a crash is built with the options that it was saved with.

examples:
  ptxprobe reduce big.ptx --ptxas 12.1 -o small.ptx --lit bug.ptx
  ptxprobe reduce big.ptx -o small.ptx --message C7514
  ptxprobe reduce big.ptx -o small.ptx --test '{ptxas} -v -o /dev/null {} 2>&1 | grep -q spill'
"""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator

from ptxprobe import storage
from ptxprobe.cli import options, publish
from ptxprobe.errors import BadInput, PtxprobeError
from ptxprobe.inputs import MODULE_LIMIT, read_file, read_stream
from ptxprobe.process.scratch import shared_scratch
from ptxprobe.ptx.header import parse_header
from ptxprobe.reduce.lit_test import lit_test
from ptxprobe.reduce.reducer import Reducer
from ptxprobe.reduce.reduction import FINISHED, INTERRUPTED, Reduction, line_count
from ptxprobe.reduce.survey import toolkits_beside
from ptxprobe.reduce.trials import Setup, Trials, setup_for
from ptxprobe.reports import reduction as report
from ptxprobe.reports.style import count, style_for
from ptxprobe.reproducers import saved_arguments
from ptxprobe.tools.call import FOREVER
from ptxprobe.verify.request import DEFAULT_SECONDS

_QUIET_SECONDS = 1.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a PTX module, or `-` for stdin")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=publish.writable,
        metavar="OUT",
        help="write the result here",
    )
    parser.add_argument(
        "--lit", type=publish.writable, metavar="FILE", help="write it here too, as a lit test"
    )
    options.add_ptxas(parser, many=False)
    options.add_format(parser)
    options.add_jobs(parser)
    parser.add_argument(
        "--time-limit",
        type=options.seconds,
        default=FOREVER,
        metavar="SECONDS",
        help="stop then, with the best result so far",
    )

    build = parser.add_argument_group("the build, as in verify")
    build.add_argument("--arch", metavar="SM", help="default: the module's own, or the nearest")
    build.add_argument("--relocatable", action="store_true", help="pass -c")
    options.add_ptxas_flags(build)
    build.add_argument(
        "--timeout",
        type=options.seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="a run that takes longer has timed out (default: %(default)g)",
    )

    failure = parser.add_argument_group("the failure to keep")
    choice = failure.add_mutually_exclusive_group()
    choice.add_argument(
        "--message", metavar="TEXT", help="the error or warning that has TEXT (default: the first)"
    )
    choice.add_argument(
        "--test",
        metavar="COMMAND",
        help="a shell command that exits with 0 while the failure is there; {} is the file, "
        "which is appended otherwise, and {ptxas} is ptxas with its options",
    )
    failure.add_argument(
        "--tries",
        type=options.positive_int,
        default=1,
        metavar="N",
        help="for a failure that comes only sometimes: one in N runs is enough",
    )


def run(arguments: argparse.Namespace) -> int:
    _check_arguments(arguments)
    is_piped = arguments.file == "-"
    if is_piped:
        module = read_stream(sys.stdin.buffer, "stdin", MODULE_LIMIT)
    else:
        module = read_file(arguments.file, MODULE_LIMIT)
    setup = _setup(arguments, module, () if is_piped else saved_arguments(arguments.file))
    trials = Trials(arguments.time_limit)
    with shared_scratch(), _progress(trials) as on_progress:
        reducer = Reducer(
            module,
            setup,
            toolkits_beside(setup.ptxas),
            trials,
            jobs=arguments.jobs,
            tries=arguments.tries,
            on_progress=on_progress,
        )
        try:
            reduction = reducer.run(arguments.message or "")
        finally:  # On SIGTERM or a full disk too.
            if reducer.failure:
                storage.write_atomically(arguments.output, reducer.best)
        lit_path = _write_lit_test(arguments, reduction) if arguments.lit else None
    output = os.fspath(arguments.output)
    output = os.path.join(os.curdir, output) if output.startswith("-") else output
    if arguments.format == "json":
        sys.stdout.write(report.as_json(reduction, output, lit_path))
    else:
        sys.stdout.write(report.as_text(reduction, output, lit_path, style_for(sys.stdout)))
    if reduction.ending == INTERRUPTED:
        raise KeyboardInterrupt
    if arguments.lit and not lit_path:
        is_done = reduction.ending == FINISHED
        cause = "the module does not fail below comments" if is_done else "time ran out"
        raise PtxprobeError(f"{arguments.lit} was not written, since {cause}")
    return 0


def _check_arguments(arguments: argparse.Namespace) -> None:
    if arguments.lit and arguments.test:
        raise BadInput("--lit cannot make a test of --test's command; leave one of them out")
    if arguments.test is not None and not arguments.test.strip():
        raise BadInput("--test is empty; give a command")
    named = {"FILE": arguments.file, "--output": arguments.output, "--lit": arguments.lit}
    for first, second in (("FILE", "--output"), ("FILE", "--lit"), ("--output", "--lit")):
        if named[second] and _is_same_file(named[first], named[second]):
            raise BadInput(f"{second} would overwrite {first}; give it another name")


def _is_same_file(first: str, second: str) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:  # One does not exist yet.
        return os.path.realpath(first) == os.path.realpath(second)


def _setup(arguments: argparse.Namespace, module: bytes, saved: tuple[str, ...]) -> Setup:
    try:
        header = parse_header(module)
    except BadInput as error:
        raise BadInput(f"cannot reduce {arguments.file}: {error}") from None
    given = [*["-c"] * arguments.relocatable, *arguments.flags]
    given += [f"-arch={arguments.arch}"] if arguments.arch else []
    setup = setup_for(options.one_ptxas(arguments), header, saved, given)
    return setup._replace(command=arguments.test or "", timeout=arguments.timeout)


def _write_lit_test(arguments: argparse.Namespace, reduction: Reduction) -> str | None:
    """Returns its path, or None if there is no test that shows the failure."""
    if not reduction.survey:
        return None
    test = lit_test(reduction.module, reduction.failure, reduction.setup, reduction.survey)
    # A failure that depends on the layout, as on a byte order mark, may not survive the comments.
    if reduction.is_text and not reduction.failure.is_shown_by(Trials().run(reduction.setup, test)):
        return None
    storage.write_atomically(arguments.lit, test)
    return str(arguments.lit)


@contextlib.contextmanager
def _progress(trials: Trials) -> Iterator[Callable[[str, bytes], None]]:
    """Tell stderr of the best module: on one line of a terminal, or in a log once a second."""

    def status(stage: str, best: bytes) -> str:
        return f"{count(line_count(best), 'line')} after {count(trials.count, 'trial')} ({stage})"

    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(bar_format="{elapsed} {desc}", leave=False) as bar:
            yield lambda stage, best: bar.set_description_str(status(stage, best))
        return
    last = float("-inf")

    def log(stage: str, best: bytes) -> None:
        nonlocal last
        if time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            print(status(stage, best), file=sys.stderr, flush=True)

    yield log
