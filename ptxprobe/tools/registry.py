"""Every tool, found by listing this package's folders."""

from __future__ import annotations

import importlib
import os

from ptxprobe.tools.declaration import Tool
from ptxprobe.values.report import Report, ToolReport

_FOLDER = os.path.dirname(__file__)

TOOLS: dict[str, Tool] = {
    name: importlib.import_module(f"{__package__}.{name}").TOOL
    for name in sorted(os.listdir(_FOLDER))
    if "." not in name and os.path.isfile(os.path.join(_FOLDER, name, "__init__.py"))
}

COMPANIONS = tuple(name for name, tool in TOOLS.items() if tool.probe)
"""The tools beside ptxas that are probed, and that a user can choose."""

COMMANDS = {command.word: command for tool in TOOLS.values() for command in tool.commands}

TOOL_OF = {command.word: name for name, tool in TOOLS.items() for command in tool.commands}
"""A command's word -> the name of its tool."""


def probe_companion(name: str, ptxas: Report | None, choice: str | None = None) -> ToolReport:
    """What the companion `name` can do. `choice` is the user's, and beats `PTXPROBE_NAME`."""
    probe = TOOLS[name].probe
    assert probe
    return probe(ptxas, choice or os.environ.get(f"PTXPROBE_{name.upper()}") or None)
