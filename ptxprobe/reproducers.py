"""Keep what it takes to show a ptxas bug to somebody else."""

from __future__ import annotations

import hashlib
import shlex
from collections.abc import Sequence
from pathlib import Path

from ptxprobe import storage

MODULE = "module.ptx"


def keep_reproducer(module: bytes, command: Sequence[str], note: str) -> Path | None:
    """Save `module` as MODULE beside a `run.sh` with `command`. None if nothing can be written."""
    comment = "".join(f"# {line}\n" for line in note.splitlines())
    script = f'#!/bin/sh\n{comment}cd "$(dirname "$0")"\n{shlex.join(command)}\n'
    encoded = script.encode(errors="surrogateescape")
    digest = hashlib.sha256(encoded)
    digest.update(module)
    folder = storage.home() / "reproducers" / digest.hexdigest()[:12]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        storage.write_atomically(folder / MODULE, module)
        storage.write_atomically(folder / "run.sh", encoded)
    except OSError:
        return None
    return folder
