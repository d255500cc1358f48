"""A stand-in for a CUDA installation, which records what a compiler hands to its ptxas.

The compiler's work is then the same for every toolkit, and the recorded calls can be made on each.
Its fatbinary packs nothing, so the program that is linked cannot run, and is thrown away.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from ptxprobe.inputs import MODULE_LIMIT, read_file

# `command -p` finds a program whatever the test's PATH is. Calls may come side by side.
_PTXAS = """\
#!/bin/sh
number=0
until command -p mkdir "${0%/*}/../calls/$number" 2> /dev/null; do
    [ -d "${0%/*}/../calls/$number" ] || exit
    number=$((number + 1))
done
call=${0%/*}/../calls/$number
: > "$call/options"
while [ $# -gt 0 ]; do
    case $1 in
    -o | --output-file) shift; echo cubin > "$1" ;;
    *.s | *.ptx) command -p cp "$1" "$call/ptx" || exit ;;
    *) printf '%s\\0' "$1" >> "$call/options" ;;
    esac
    shift
done
"""
_FATBINARY = """\
#!/bin/sh
while [ $# -gt 0 ]; do
    case $1 in
    --create) shift; echo fatbin > "$1" ;;
    --create=*) echo fatbin > "${1#*=}" ;;
    esac
    shift
done
"""
# The compiler takes its default ISA from this, and nothing else that reaches the PTX.
_HEADER = "#define CUDA_VERSION 11080\n"


class Handover(NamedTuple):
    """One call that the compiler made to ptxas."""

    options: tuple[str, ...]
    """Without the input and the output."""
    ptx: str
    """As Latin-1, which keeps every byte."""


def install(root: Path, libdevice: str | None) -> tuple[str, ...]:
    """Lay the stand-in out in `root`, and return the options that point a compiler at it."""
    for folder in ("bin", "calls", "include", "lib64", "nvvm/libdevice"):
        (root / folder).mkdir(parents=True)
    (root / "include/cuda.h").write_text(_HEADER)
    for name, script in (("ptxas", _PTXAS), ("fatbinary", _FATBINARY)):
        (root / "bin" / name).write_text(script)
        (root / "bin" / name).chmod(0o755)
    if libdevice:
        (root / "nvvm/libdevice/libdevice.10.bc").symlink_to(libdevice)
    places = (f"--cuda-path={root}", f"--ptxas-path={root}/bin/ptxas")
    return (*places, "--no-cuda-version-check", *(() if libdevice else ("-nogpulib",)))


def handovers_in(root: Path) -> tuple[Handover, ...]:
    """The modules that were recorded, in order."""
    calls = sorted(root.glob("calls/*/ptx"), key=lambda ptx: int(ptx.parent.name))
    return tuple(
        Handover(
            tuple(os.fsdecode(ptx.with_name("options").read_bytes()).split("\0")[:-1]),
            read_file(str(ptx), MODULE_LIMIT).decode("latin-1"),
        )
        for ptx in calls
    )
