"""Run programs to their end: finished, rejected, crashed or timed out."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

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


def probe_timeout() -> float:
    """Seconds that one question to a tool may take."""
    text = os.environ.get("PTXPROBE_TIMEOUT")
    with contextlib.suppress(ValueError):
        if (seconds := float(text or _DEFAULT_PROBE_SECONDS)) > 0:
            return seconds
    raise BadInput(f"PTXPROBE_TIMEOUT is {text!r}; set it to a positive number of seconds")


def run(job: Job) -> Outcome:
    """Raises BrokenTool only when the program cannot be started, or has no room to work in."""
    return run_together([job])[0]


def run_together(jobs: Sequence[Job]) -> list[Outcome]:
    """Start a handful of jobs side by side, and wait for them all."""
    with contextlib.ExitStack() as stack:
        # ptxas copies stdin into TMPDIR, and a crash leaves the copy and perhaps a core file.
        shared = os.environ.get(SHARED_VARIABLE)
        scratch = shared or stack.enter_context(scratch_folder())
        temporary = dict.fromkeys(TEMPORARY_VARIABLES, scratch)
        if piped := sum(len(job.stdin) for job in jobs):
            check_room(scratch, piped)
        started = []
        for job in jobs:
            stdin, stdout, stderr = (stack.enter_context(anonymous_file()) for _ in range(3))
            stdin.write(job.stdin)
            stdin.seek(0)
            child = Child(
                job.command,
                stdin=stdin,
                stdout=stdout,
                stderr=stdout if job.merges_streams else stderr,
                cwd=job.cwd or scratch,
                # Inheriting the environment is much cheaper than copying it.
                env=None if shared and not job.env else {**(job.env or os.environ), **temporary},
            )
            stack.callback(child.close)
            started.append((child, stdout, stderr))
        with contextlib.ExitStack() as watches:
            for job, (child, *outputs) in zip(jobs, started, strict=True):
                deadline = time.monotonic() + job.timeout
                watches.enter_context(child.watched(deadline, outputs, job.output_limit))
            for child, _, _ in started:
                child.popen.wait()
        if piped:  # The disk may have filled meanwhile.
            check_room(scratch, piped)
        return [child.outcome(child.popen.returncode, err, out) for child, out, err in started]
