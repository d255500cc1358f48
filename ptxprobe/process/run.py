"""Run programs to their end: finished, rejected, crashed or timed out."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.process.child import Child, anonymous_file
from ptxprobe.process.scratch import (
    SHARED_VARIABLE,
    TEMPORARY_VARIABLES,
    check_room,
    scratch_folder,
)
from ptxprobe.values.outcome import Outcome

DIAGNOSTICS_LIMIT = 16 << 20
_DEFAULT_PROBE_SECONDS = 20.0


class Job(NamedTuple):
    command: Sequence[str]
    timeout: float
    stdin: bytes = b""
    cwd: str | None = None
    """Without one, the program runs in a scratch folder that is removed after it."""
    env: Mapping[str, str] | None = None
    output_limit: int = DIAGNOSTICS_LIMIT
    merges_streams: bool = False
    """Send stderr to stdout, so that the order of their lines is kept."""
    stdout_path: str | None = None
    """A file for stdout, which then stays out of memory. The limit applies to it too."""


def probe_timeout() -> float:
    """Seconds that one question to a tool may take."""
    text = os.environ.get("PTXPROBE_TIMEOUT")
    with contextlib.suppress(ValueError):
        if (seconds := float(text or _DEFAULT_PROBE_SECONDS)) > 0:
            return seconds
    raise BadInput(f"PTXPROBE_TIMEOUT is {text!r}; set it to a positive number of seconds")


def run(job: Job) -> Outcome:
    """Run one job. Raises BrokenTool if it cannot be started, or has no room to work in."""
    return run_together([job])[0]


def run_together(jobs: Sequence[Job]) -> list[Outcome]:
    """Start a handful of jobs side by side, and wait for them all."""
    if not jobs:
        return []
    with contextlib.ExitStack() as stack:
        # ptxas copies stdin into TMPDIR, and a crash leaves the copy and perhaps a core file.
        shared = (jobs[0].env or os.environ).get(SHARED_VARIABLE)
        scratch = shared or os.environ.get(SHARED_VARIABLE) or stack.enter_context(scratch_folder())
        if piped := sum(len(job.stdin) for job in jobs):
            check_room(scratch, piped)
        started = [_start(job, scratch, bool(shared), stack) for job in jobs]
        deadlines = [time.monotonic() + job.timeout for job in jobs]
        with contextlib.ExitStack() as watches:
            for at, (child, *outputs) in enumerate(started[1:], 1):
                watches.enter_context(child.watched(deadlines[at], outputs, jobs[at].output_limit))
            started[0][0].wait(deadlines[0], started[0][1:], jobs[0].output_limit)
            for child, _, _ in started[1:]:
                child.reap()
        if piped:  # The disk may have filled meanwhile.
            check_room(scratch, piped)
        return [
            child.outcome(child.popen.returncode, stderr, None if job.stdout_path else stdout)
            for job, (child, stdout, stderr) in zip(jobs, started, strict=True)
        ]


def _start(
    job: Job, scratch: str, knows_scratch: bool, stack: contextlib.ExitStack
) -> tuple[Child, IO[bytes], IO[bytes]]:
    """Start `job`, and return it with its stdout and stderr. `stack` ends and closes them."""
    stdin, stderr = stack.enter_context(anonymous_file()), stack.enter_context(anonymous_file())
    path = job.stdout_path
    stdout = stack.enter_context(Path(path).open("wb") if path else anonymous_file())  # noqa: SIM115
    stdin.write(job.stdin)
    stdin.seek(0)
    temporary = dict.fromkeys(TEMPORARY_VARIABLES, scratch)
    child = Child(
        job.command,
        stdin=stdin,
        stdout=stdout,
        stderr=stdout if job.merges_streams else stderr,
        cwd=job.cwd or scratch,
        # Inheriting the environment is much cheaper than copying it.
        env=job.env if knows_scratch else {**(job.env or os.environ), **temporary},
    )
    stack.callback(child.close)
    return child, stdout, stderr
