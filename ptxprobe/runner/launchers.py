"""Scripts through which any program can start one of our tools, so that the call is counted."""

from __future__ import annotations

import functools
import os
from pathlib import Path
from typing import NamedTuple

from ptxprobe.runner.room import Room
from ptxprobe.tools.spelling import LEDGER_VARIABLE, as_program, shell_script

PTXAS = "%ptxas"


class Use(NamedTuple):
    """A command, and the program that is to run it."""

    word: str
    """Its key in `registry.COMMANDS`."""
    program: str = ""
    """Empty for a built-in tool."""
    arguments: tuple[str, ...] = ()
    """Arguments that go before the test's own."""


def as_words(use: Use, ptxas: str, room: Room) -> tuple[str, ...]:
    """The words that run `use` in a process of its own, which reports to the room's ledger."""
    variables = {LEDGER_VARIABLE: room.ledger}
    return (*as_program(use.word, ptxas, use.program, variables), *use.arguments)


@functools.cache
def launcher(use: Use, ptxas: str, room: Room) -> tuple[str, ...]:
    """The same as one word, where scripts can run. Elsewhere `%ptxas` is the binary, uncounted."""
    folder = launcher_folder((use,), ptxas, room)
    if os.access(script := os.path.join(folder, use.word.lstrip("%")), os.X_OK) and os.name != "nt":
        return (script,)
    return (ptxas,) if use.word == PTXAS else as_words(use, ptxas, room)


@functools.cache
def has_scripts(ptxas: str, room: Room) -> bool:
    """Whether launchers can run here. Otherwise they are links, or the binary itself."""
    [path] = launcher(Use(PTXAS), ptxas, room)
    return path != ptxas and not os.path.islink(path)


@functools.cache
def launcher_folder(uses: tuple[Use, ...], ptxas: str, room: Room) -> str:
    """A folder for PATH, with a script for each of `uses`."""
    if os.name == "nt":
        return os.path.dirname(ptxas)
    folder = room.new_folder()
    for use in uses:
        script = Path(folder, use.word.lstrip("%"))
        script.write_bytes(shell_script(as_words(use, ptxas, room)))
        script.chmod(0o755)
        if not os.access(script, os.X_OK):  # The disk is mounted `noexec`, where links still work.
            script.unlink()
            if target := (ptxas if use.word == PTXAS else use.program):
                script.symlink_to(target)
    return folder
