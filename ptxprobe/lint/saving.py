"""Put mended content into users' files, losing nothing."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.inputs import TEST_LIMIT, read_file
from ptxprobe.storage import write_atomically


class Rewrite(NamedTuple):
    """A file's content before and after `--fix`."""

    path: str
    old: bytes
    new: bytes


def write_changes(changes: Sequence[Rewrite]) -> None:
    """Replace each file atomically, once all of them are known to be writable."""
    for path, _, _ in changes:
        # A rename would replace a read-only file, and `os.access` lets root write anything.
        if not (
            os.path.isfile(path) and os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222
        ):
            raise BadInput(f"{path} is read-only, so nothing was mended; see --diff")
    for path, old, new in changes:
        current = read_file(path, TEST_LIMIT)
        if current not in (old, new):  # It is `new` already if two links lead to it.
            raise BadInput(f"{path} changed while lint was running; run --fix again")
        write_atomically(path, new)
