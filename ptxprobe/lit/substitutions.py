"""What a configured suite needs for stock lit to run our commands with the chosen ptxas."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping

from ptxprobe import cache, storage
from ptxprobe.tools import spelling
from ptxprobe.tools.registry import COMMANDS, SUBSTITUTIONS, TOOL_OF

# A command that does not exist fails a test even behind `not`, and its name says why.
_NO_PTXAS = "no-ptxas-is-in-use"
_NO_LIBNVVM = "no-libnvvm-beside-this-ptxas"


def substitutions(
    ptxas: str, libnvvm: str | None, params: Mapping[str, str]
) -> list[tuple[str, str]]:
    """lit's pattern and value for each of our commands. `ptxas` is empty if there is none."""

    def value_of(word: str) -> str:
        if "ptxas" in COMMANDS[word].needs and not ptxas:
            return _NO_PTXAS
        if (tool := TOOL_OF[word]) == "nvvm":
            return (
                spelling.quoted(*spelling.as_program(word, ptxas, libnvvm))
                if libnvvm
                else _NO_LIBNVVM
            )
        if tool != "ptxas" and (choice := params.get(tool)):
            choice = os.path.abspath(choice) if os.path.exists(choice) else choice
            variables = {f"PTXPROBE_{tool.upper()}": choice}
            return spelling.quoted(*spelling.as_program(word, ptxas, None, variables))
        return spelling.quoted(*spelling.substitution_words(word, ptxas))

    return [(pattern, value_of(word)) for pattern, word in SUBSTITUTIONS.items()]


def folder_with_only(ptxas: str) -> str:
    """A folder for PATH in which `ptxas` is the given one, and which hides no other program."""
    folder = os.path.join(storage.home_path(), "launchers", cache.key(ptxas)[:16])
    script = os.path.join(folder, "ptxas")
    if os.name != "nt" and not os.access(script, os.X_OK):
        # A wrapper may look for `ptxas` on PATH, and must not find this script again.
        restore = f'PATH="${{{spelling.OWN_PATH_VARIABLE}:-$PATH}}"\n'
        with contextlib.suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            storage.write_atomically(script, spelling.shell_script((ptxas,), restore))
            os.chmod(script, 0o755)
    return folder if os.name != "nt" and os.access(script, os.X_OK) else os.path.dirname(ptxas)
