"""`%mlir-ptx [--object=N] [FILE]`: the PTX that `gpu-module-to-binary=format=isa` left in MLIR."""

from __future__ import annotations

import re

from ptxprobe.errors import BadInput
from ptxprobe.tools import files
from ptxprobe.tools.call import Call
from ptxprobe.tools.flags import flags_in
from ptxprobe.values.outcome import Outcome

# Comments and other strings are matched too, so that nothing inside them is taken for an object.
_STRING = rb'"((?:[^"\\\n]++|\\.)*+)"'
_TOKEN = re.compile(rb"//.*|(\bassembly\s*=\s*)?" + _STRING)
_ESCAPE = re.compile(rb'\\([0-9A-Fa-f]{2}|[\\"nt])')
_NAMED_ESCAPES = {b"\\": b"\\", b'"': b'"', b"n": b"\n", b"t": b"\t"}
_PTX_HEADER = re.compile(rb"^[ \t]*\.version\s", re.MULTILINE)


def run(call: Call) -> Outcome:
    flags = list(flags_in(call.arguments, lambda name: name == "object"))
    names = [flag.value or "" for flag in flags if not flag.name]
    numbers = [flag.value or "" for flag in flags if flag.name == "object"]
    if unknown := next((flag for flag in flags if flag.name not in ("", "object")), None):
        raise BadInput(f"unknown option {unknown}; the only one is --object=N")
    if len(names) > 1:
        raise BadInput(f"it reads one file, and was given {len(names)}")
    name = names[0] if names else "-"
    modules = ptx_in(files.read(call, name))
    if not modules:
        raise BadInput(
            f"{files.shown(name)} has no #gpu.object with PTX; "
            "make one with --gpu-module-to-binary=format=isa"
        )
    numbered = {str(number): module for number, module in enumerate(modules, 1)}
    if absent := [number for number in numbers if number not in numbered]:
        raise BadInput(f"--object takes a number from 1 to {len(modules)}, not {absent[0]!r}")
    return Outcome(0, b"".join(numbered[number] for number in numbers or numbered))


def ptx_in(mlir: bytes) -> list[bytes]:
    """The PTX of each `#gpu.object`, in order. Objects for other vendors' GPUs are left out."""
    assemblies = (
        _ESCAPE.sub(_unescaped, token[2]).rstrip(b"\0")
        for token in _TOKEN.finditer(mlir)
        if token[1]
    )
    return list(filter(_PTX_HEADER.search, assemblies))


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return _NAMED_ESCAPES.get(escape[1]) or bytes([int(escape[1], 16)])
