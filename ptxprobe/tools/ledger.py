"""The file through which a command that runs as a program tells the runner what it did."""

from __future__ import annotations

import os
import pickle
from typing import NamedTuple

from ptxprobe.values.outcome import Outcome


class LedgerEntry(NamedTuple):
    """One call of a command."""

    word: str
    arguments: tuple[str, ...]
    outcome: Outcome
    """Without its streams."""


def record(path: str, entry: LedgerEntry) -> None:
    """Append an entry in one write, since a test's programs may run side by side."""
    entry = entry._replace(outcome=entry.outcome._replace(stdout=b"", stderr=b""))
    with open(path, "ab", buffering=0) as file:
        file.write(pickle.dumps(entry))


def take(path: str) -> list[LedgerEntry]:
    """The entries made since the last call. The file lies in a folder that only we can enter."""
    if not os.access(path, os.F_OK):
        return []
    entries = []
    with open(path, "rb") as file:
        while file.peek(1):
            entries.append(pickle.load(file))
    os.unlink(path)
    return entries
