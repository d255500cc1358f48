"""File arguments, where `-` is a standard stream and other names start at the call's folder."""

from __future__ import annotations

import os
from pathlib import Path

from ptxprobe import inputs
from ptxprobe.tools.call import Call
from ptxprobe.values.outcome import Outcome


def read(call: Call, name: str, limit: int = inputs.MODULE_LIMIT) -> bytes:
    return call.stdin if name == "-" else inputs.read_file(os.path.join(call.cwd, name), limit)


def shown(name: str) -> str:
    return "<stdin>" if name == "-" else name


def deliver(call: Call, name: str, outcome: Outcome) -> Outcome:
    """Send a compiler's output to `name`. A failure has none."""
    if outcome.ok and name == "-":
        return outcome
    if outcome.ok and name != "/dev/null":  # lit takes that name on Windows too.
        Path(call.cwd, name).write_bytes(outcome.stdout)
    return outcome._replace(stdout=b"")
