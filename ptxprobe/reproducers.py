"""Keep what it takes to show a ptxas bug to somebody else."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ptxprobe import storage
from ptxprobe.errors import BadInput
from ptxprobe.inputs import DOCUMENT_LIMIT, read_file

MODULE = "module.ptx"
SCRIPT = "run.cmd" if os.name == "nt" else "run.sh"
_ARGUMENTS = "ptxas-arguments.json"


def keep_reproducer(module: bytes, command: Sequence[str], note: str) -> Path | None:
    """Save `module` as MODULE beside a SCRIPT with `command`. None if nothing can be written."""
    encoded = (_batch_file if os.name == "nt" else _shell_script)(command, note.splitlines())
    digest = hashlib.sha256(encoded)
    digest.update(module)
    folder = storage.home() / "reproducers" / digest.hexdigest()[:12]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        storage.write_atomically(folder / MODULE, module)
        storage.write_atomically(folder / SCRIPT, encoded)
        storage.write_atomically(folder / _ARGUMENTS, json.dumps(command[1:]).encode())
    except OSError:
        return None
    return folder


def saved_arguments(path: str) -> tuple[str, ...]:
    """What ptxas was given other than the module, if `path` is the module of a reproducer."""
    folder, name = os.path.split(path)
    saved = os.path.join(folder, _ARGUMENTS)
    if name != MODULE or not os.path.isfile(saved):
        return ()
    try:
        return tuple(
            str(word) for word in json.loads(read_file(saved, DOCUMENT_LIMIT)) if word != MODULE
        )
    except (ValueError, TypeError):
        raise BadInput(f"{saved} is not a JSON list of arguments; remove it") from None


def rerun_command(folder: str) -> str:
    """The shell command that runs the script of the reproducer in `folder`."""
    script = os.path.join(folder, SCRIPT)
    return f'cmd /c "{script}"' if os.name == "nt" else shlex.join(("sh", script))


def _shell_script(command: Sequence[str], notes: list[str]) -> bytes:
    comment = "".join(f"# {line}\n" for line in notes)
    script = f'#!/bin/sh\n{comment}cd "$(dirname "$0")"\n{shlex.join(command)}\n'
    return script.encode(errors="surrogateescape")


def _batch_file(command: Sequence[str], notes: list[str]) -> bytes:
    """Inside quotes, cmd acts only on `%`. A quote is doubled, as are backslashes before one."""
    words = (re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) for word in command)
    lines = [*(f"rem {line}" for line in notes), " ".join(f'"{word}"' for word in words)]
    body = "".join(f"{line.replace('%', '%%')}\r\n" for line in lines)
    return f'@echo off\r\nsetlocal\r\ncd /d "%~dp0"\r\n{body}'.encode("oem", "replace")
