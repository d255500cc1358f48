"""Remember what compilers and FileCheck answered in one test, for its other lines and toolkits.

An answer is used again only for the same command, with the same input and variables, when the
test's own files hold the same bytes. The files that the command wrote are then written again.
"""

from __future__ import annotations

import functools
import os
import stat
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from ptxprobe import cache
from ptxprobe.runner.room import Workplace
from ptxprobe.tools.call import Call
from ptxprobe.values.outcome import Outcome

_LARGEST_FILE = 32 << 20
_NO_FILE = ("-", "/dev/null", os.devnull)
# clang's precompiled headers and modules hold their sources' times, which differ in each run.
_PRECOMPILED = b"CPCH"


class _File(NamedTuple):
    path: str
    mode: int
    content: bytes | None
    """None for a folder."""


class Answers:
    """What the repeatable commands of one test have answered."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[Outcome, list[_File]]] = {}

    def recall_or_run(
        self,
        context: Hashable,
        call: Call,
        place: Workplace,
        run: Callable[[], tuple[Outcome, bool]],
    ) -> Outcome:
        """The remembered outcome of `call`, or else that of `run`.

        `context` is whatever else the outcome depends on. `run` also says whether its outcome
        would be the same with any ptxas.
        """
        before = _snapshot(place) if call.cwd.startswith(place.top) else None
        if before is None:
            return run()[0]
        outside = tuple(_outside_files(call, place))
        key = (context, call.program, call.arguments, call.stdin, call.cwd, before, outside)
        if key in self._answers:
            outcome, written = self._answers[key]
            _write_again(written)
            return outcome
        outcome, is_for_any_ptxas = run()
        after = _snapshot(place) if is_for_any_ptxas else None
        if after is not None and outside == tuple(_outside_files(call, place)):
            written = [file for file in after if file not in before]
            has_removed = {file.path for file in before} - {file.path for file in after}
            if not has_removed and _is_whole(outcome, call, written):
                self._answers[key] = outcome, written
        return outcome


@functools.lru_cache(maxsize=1)
def answers_of(*_test: Hashable) -> Answers:
    """The answers of a test. A process runs one test on every toolkit before it takes the next."""
    return Answers()


def _is_whole(outcome: Outcome, call: Call, written: list[_File]) -> bool:
    """Whether this is all that the command did. One that shows nothing wrote somewhere unseen."""
    if outcome.fault or outcome.timed_out:
        return False
    shows = outcome.stdout or outcome.checks or outcome.status or written
    return bool(shows) or os.devnull in call.arguments


def _snapshot(place: Workplace) -> tuple[_File, ...] | None:
    """All that the test has written; None if some of it cannot be held or used again."""
    files = []
    try:
        for path in place.additions():
            status = os.lstat(path)
            is_plain = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_FILE
            if not is_plain and not stat.S_ISDIR(status.st_mode):
                return None
            content = Path(path).read_bytes() if is_plain else None
            if content and content.startswith(_PRECOMPILED):
                return None
            files.append(_File(path, status.st_mode, content))
    except OSError:
        return None
    return tuple(sorted(files, key=lambda file: file.path))


def _outside_files(call: Call, place: Workplace) -> Iterator[str]:
    """The stamp of each file outside the workplace that an argument names."""
    for argument in call.arguments:
        name = argument.rpartition("=")[2] if argument.startswith("-") else argument
        if name not in _NO_FILE and (not name.startswith("-")) and ("." in name or os.sep in name):
            path = os.path.join(call.cwd, name)
            if not path.startswith(place.output) and _is_elsewhere(path, place):
                yield f"{name} {cache.stamp(path)}"


def _is_elsewhere(path: str, place: Workplace) -> bool:
    if not os.access(path, os.F_OK):
        return False
    return not path.startswith(place.top) or not os.path.realpath(path).startswith(place.top)


def _write_again(files: list[_File]) -> None:
    for path, mode, content in files:
        if content is None:
            os.makedirs(path, exist_ok=True)
        else:
            Path(path).write_bytes(content)
        os.chmod(path, stat.S_IMODE(mode))
