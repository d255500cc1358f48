"""Every ptxas on the machine, working or not, in the order in which they win."""

from __future__ import annotations

import os
from typing import NamedTuple

from ptxprobe.errors import PtxprobeError
from ptxprobe.process.threads import in_parallel
from ptxprobe.toolkits import find
from ptxprobe.tools.ptxas.selection import chosen


class Entry(NamedTuple):
    toolkit: str | None
    path: str
    origin: str
    error: str | None = None


def inventory(choices: list[str]) -> list[Entry]:
    """An entry for each ptxas, with the winner first. `choices` are `--ptxas` options."""
    named = [(choice, "--ptxas") for choice in choices if choice != "all"]
    entries: dict[str, Entry] = {}
    for entry in in_parallel(_examine, [*named, *find.choices(), *find.discovered()]):
        entries.setdefault(os.path.realpath(entry.path), entry)
    return list(entries.values())


def _examine(candidate: find.Candidate) -> Entry:
    choice, origin = candidate
    try:
        report = chosen(choice, origin)
    except PtxprobeError as error:
        return Entry(None, choice, origin, str(error).partition("\n")[0])
    if report is None:
        return Entry(None, choice, origin, "this asks for no ptxas")
    return Entry(report.version, report.path, origin)
