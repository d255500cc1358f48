"""Put many families' samples into one module, and read which of them ptxas blames."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptxprobe.ptx.header import Header
from ptxprobe.tools.ptxas.families.catalogue import catalogue

_REGISTERS = ".reg .b32 r<8>; .reg .f32 f<8>; .reg .b16 h<2>; .reg .b64 d<8>;"
_REGISTER = re.compile(r"\b[rfhd][0-7]\b")
_SHARED_DATA = ".reg .b64 base; ld.param.u64 base, [buffer];"
_OWN_DATA = f"{_SHARED_DATA} .reg .b32 i; mov.u32 i, %tid.x; mad.wide.u32 base, i, 256, base;"
_TYPES = {"r": "b32", "f": "f32", "h": "b16", "d": "b64"}

# Only lines of the input count: `ptxas <macro util>, line 9` is about ptxas's own text.
_ERROR = re.compile(r"stdin, line ([0-9]{1,9}); (?:error|fatal) *: (.*)")


class SampleModule(NamedTuple):
    text: bytes
    owners: Mapping[int, str]
    """Line number -> the family whose sample stands there."""


def module(header: Header, names: Sequence[str]) -> SampleModule:
    """A module with the sample of each family in `names`, each on lines of its own."""
    families = [(name, catalogue()[name]) for name in names]
    bodies = [(name, _one_line(family.body)) for name, family in families if family.body]
    tops = [(name, _one_line(family.top)) for name, family in families if family.top]
    # Directives can exclude each other, so each gets a kernel.
    kernels = [
        (name, f".visible .entry k{number}() {_one_line(family.attributes)} {{ ret; }}")
        for number, (name, family) in enumerate(families)
        if family.attributes
    ]
    lines = [*(("", line) for line in str(header).splitlines()), *tops, *kernels]
    if bodies or not kernels:
        lines += [("", f".visible .entry k() {{ {_REGISTERS}"), *bodies, ("", "ret; }")]
    return SampleModule(
        "".join(f"{line}\n" for _, line in lines).encode(),
        {number: name for number, (name, _) in enumerate(lines, 1) if name},
    )


def live_module(header: Header, names: Sequence[str]) -> bytes:
    """A module with kernel `kN` for the Nth of `names`, whose sample no optimiser can remove.

    Each register that the sample names is loaded before it and stored after it.
    """
    kernels = []
    for number, name in enumerate(names):
        body = catalogue()[name].body
        places = [
            (_TYPES[register[0]], register, f"[base+{8 * at}]")
            for at, register in enumerate(sorted(set(_REGISTER.findall(body))))
        ]
        loads = "".join(f"ld.global.{kind} {register}, {at};" for kind, register, at in places)
        stores = "".join(f"st.global.{kind} {at}, {register};" for kind, register, at in places)
        # ptxas drops a shuffle of what all threads share, and wants them to share a barrier.
        data = _SHARED_DATA if "[" in body else _OWN_DATA
        # ptxas ignores setmaxnreg in a kernel that does not say how many registers it starts with.
        kernels.append(
            f".visible .entry k{number}(.param .u64 buffer) .maxnreg 128 {{ {_REGISTERS}"
            f"\n{data}\n{loads}\n{body}\n{stores} ret; }}\n"
        )
    return f"{header}{''.join(kernels)}".encode()


def blamed(diagnostics: str, owners: Mapping[int, str]) -> dict[str, str]:
    """The families that an error names by line, each with the last thing said against it."""
    errors = ((int(line), message.strip()) for line, message in _ERROR.findall(diagnostics))
    return {owners[line]: message for line, message in errors if line in owners}


def _one_line(sample: str) -> str:
    return " ".join(sample.splitlines())
