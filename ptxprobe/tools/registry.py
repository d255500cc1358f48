"""Every tool, found by listing this package's folders."""

from __future__ import annotations

import importlib
import os

from ptxprobe.errors import Unsupported
from ptxprobe.tools.declaration import Command, Tool
from ptxprobe.tools.spelling import pattern_of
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


SUBSTITUTIONS = {pattern_of(word): word for word in COMMANDS if word.startswith("%")}
"""The pattern of each substitution that `configure` defines -> its command's word."""


def probe_companion(name: str, ptxas: Report | None, choice: str | None = None) -> ToolReport:
    """What the companion `name` can do. `choice` is the user's, and beats `PTXPROBE_NAME`."""
    probe = TOOLS[name].probe
    assert probe
    return probe(ptxas, choice or os.environ.get(f"PTXPROBE_{name.upper()}") or None)


def program_of(command: Command, ptxas: str) -> str:
    """The path in the report of `command`'s tool, for a process that has not probed it yet."""
    name = TOOL_OF[command.word]
    if name not in COMPANIONS:
        return ""
    from ptxprobe.tools.ptxas.binary import in_use

    report = probe_companion(name, in_use(ptxas) if ptxas else None)
    if not report.features:
        raise Unsupported(report.advice)
    return report.path
