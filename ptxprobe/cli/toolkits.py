"""List every ptxas on this machine, in the order in which they win.

example:
  ptxprobe toolkits
"""

from __future__ import annotations

import argparse
import sys

from ptxprobe import documents
from ptxprobe.cli import options
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.reports.style import Style, columns, printable, style_for
from ptxprobe.tools.ptxas.inventory import Entry, inventory
from ptxprobe.tools.ptxas.selection import NO_PTXAS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_ptxas(parser)
    options.add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    entries = inventory(arguments.ptxas)
    if arguments.format == "json":
        records = [{**entry._asdict(), "wins": entry is entries[0]} for entry in entries]
        sys.stdout.write(documents.dump("toolkits", {"toolkits": records}))
    elif entries:
        print(_table(entries, style_for(sys.stdout)))
    if not entries:
        raise NotFound(NO_PTXAS)
    if entries[0].error:
        raise BrokenTool(f"the one that wins cannot be used: {entries[0].error}")
    return 0


def _table(entries: list[Entry], style: Style) -> str:
    rows = [[style(word, "dim") for word in (" ", "version", "found by", "path")]]
    for entry in entries:
        mark = style("*", "green") if entry is entries[0] else " "
        version = entry.toolkit or style("broken", "red")
        rows.append([mark, version, entry.origin, printable(entry.error or entry.path)])
    why = f"* wins, since {entries[0].origin} is the first place in the search order to have one."
    return "\n".join([*columns(rows), "", why])
