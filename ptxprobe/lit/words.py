"""The commands that substitutions expand to."""

from __future__ import annotations

import os
import shlex
import sys

from ptxprobe import storage

TOOL_COMMAND = (sys.executable, "-P", os.path.join(storage.PACKAGE, "tools", "command.py"))

# lit keeps these from tests, and our tools need them.
_FORWARDED = (
    "CUDA_DEVICE_ORDER",
    "CUDA_VISIBLE_DEVICES",
    "LOCALAPPDATA",
    "PTXPROBE_CACHE_MB",
    "PTXPROBE_GPU_CHANNEL",
    "PTXPROBE_HOME",
    "PTXPROBE_NO_CACHE",
    "PTXPROBE_TIMEOUT",
    "PYTHONPATH",
    "XDG_CACHE_HOME",
)

# A command that does not exist fails a test even behind `not`, and its name says why.
NO_PTXAS = "no-ptxas-is-in-use"
NO_LIBNVVM = "no-libnvvm-beside-this-ptxas"

Substitution = tuple[str, str]


def substitutions(ptxas: str | None, libnvvm: str | None) -> list[Substitution]:
    commands = {
        "%ptxas-verify": ptxas and quoted(ptxas, "-c", "-o", os.devnull, "-"),
        "%ptxas-auto": ptxas and tool("assemble", ptxas),
        "%ptxas": ptxas and quoted(ptxas),
        "%gpu-run": ptxas and tool("launch", f"--ptxas={ptxas}"),
        "%nvvm": tool("nvvm", f"--library={libnvvm}") if libnvvm else NO_LIBNVVM,
    }
    return [(pattern(name), command or NO_PTXAS) for name, command in commands.items()]


def pattern(name: str) -> str:
    """Leaves longer names, such as a suite's own `%ptxas_flags`, alone."""
    return rf"{name}(?![\w-])"


def tool(name: str, *arguments: str) -> str:
    variables = {name: os.environ[name] for name in _FORWARDED if name in os.environ}
    # Tests run in other folders.
    for paths in ("PTXPROBE_HOME", "PYTHONPATH"):
        if variables.get(paths):
            entries = map(os.path.expanduser, variables[paths].split(os.pathsep))
            variables[paths] = os.pathsep.join(map(os.path.abspath, entries))
    return quoted(*TOOL_COMMAND, *map("=".join, variables.items()), name, *arguments)


def quoted(*command: str) -> str:
    """For lit's shell and for bash, with `%` kept from later substitutions."""
    return shlex.join(command).replace("%", "%%")
