"""Name the toolkit that would run more of the tests than the one that the search found first.

`pip install '.[cuda]'` brings a new ptxas with its libnvvm, but an older one on PATH still wins.
"""

from __future__ import annotations

import contextlib
import shlex
import sys
from collections.abc import Iterator

from ptxprobe.errors import PtxprobeError
from ptxprobe.toolkits import find
from ptxprobe.toolkits.libraries import libnvvm_beside
from ptxprobe.tools.ptxas.binary import probe_binary
from ptxprobe.values.report import Report


def suggest(used: Report) -> None:
    """Print the note, if there is one, after the results."""
    if note := fuller_toolkit_note(used):
        sys.stdout.flush()
        print(f"ptxprobe: note: {note}", file=sys.stderr)


def fuller_toolkit_note(used: Report) -> str:
    """One line with the command for the whole run; empty if `used` is the best, or was chosen."""
    if any(find.choices()):
        return ""
    best = max(_whole_toolkits(), key=lambda ptxas: ptxas.version, default=used)
    has_libnvvm = bool(libnvvm_beside(used.path))
    # A release that is no older, and has a libnvvm, runs every test that the other one does.
    if best is used or (best.version.parts[:2], True) <= (used.version.parts[:2], has_libnvvm):
        return ""
    lack = "is not the newest here" if has_libnvvm else "has no libnvvm"
    choice = best.path if best.version == used.version else best.version
    return (
        f"ptxas {used.version} from {used.origin} {lack}; "
        f"for the whole run, use `ptxprobe test --ptxas {shlex.quote(choice)}`"
    )


def _whole_toolkits() -> Iterator[Report]:
    """Each working ptxas on this machine that has its libnvvm."""
    for path, origin in find.discovered():
        if libnvvm_beside(path):
            with contextlib.suppress(PtxprobeError):
                yield probe_binary(path, origin)
