"""Where a test runs, and what becomes of its files."""

from __future__ import annotations

import contextlib
import os
from typing import Any

from ptxprobe.runner.options import RunOptions
from ptxprobe.runner.room import Workplace, room_in

_EVERY_FOLDER = 1000


def workplace_for(
    test: Any, options: RunOptions, *, may_look_above: bool
) -> contextlib.AbstractContextManager[Workplace]:
    """A private mirror of the folder that lit would run `test` in, and perhaps of those above."""
    room = room_in(options.scratch)
    if options.is_bundled:  # Its tests start in an empty folder.
        return room.workplace()
    depth = _EVERY_FOLDER if may_look_above else 0
    return room.workplace(os.path.dirname(test.getExecPath()), depth)


def keep_files(test: Any, options: RunOptions, place: Workplace, result: Any) -> None:
    """Move the test's files to where lit would have left them, if anybody will look."""
    if options.keeps_files or (result.code.isFailure and not options.is_bundled):
        ptxas = options.toolchain.ptxas
        toolkit = [ptxas.version] if ptxas and options.is_one_of_many else []
        folder = os.path.join(os.path.dirname(test.getExecPath()), "Output", *toolkit)
        with contextlib.suppress(OSError):  # The tree may be read-only.
            if place.move_to(folder):
                result.output = result.output.replace(place.output, folder)
