"""Hold launches against the kernels of a PTX module, which takes no GPU."""

from __future__ import annotations

import math
import re

from ptxprobe.errors import BadInput
from ptxprobe.launch.directives import mistake
from ptxprobe.launch.plan import ADDRESS_SIZE, Launch, Plan, Reference

_NOT_CODE = re.compile(rb'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"', re.DOTALL)
_ENTRY = re.compile(rb"\.entry\s+([\w$%]+)\s*(?:\(([^()]*)\))?")
_TYPE = re.compile(rb"\.(?:[busf]|bf)(8|16|32|64|128)(?:x([24]))?\b")
_FACTOR = re.compile(rb"\.v([248])\b|\[\s*(0[xX][0-9a-fA-F]{1,9}|[0-9]{1,9})U?\s*\]")
_NAMES_SHOWN = 8


def signatures(ptx: bytes) -> dict[str, tuple[int, ...]]:
    """Kernel -> the size of each parameter."""
    return {
        name.decode(): tuple(_size(word) for word in parameters.split(b",") if word.strip())
        for name, parameters in _ENTRY.findall(_NOT_CODE.sub(b" ", ptx))
    }


def check_plan(plan: Plan, ptx: bytes) -> None:
    """Raises BadInput unless there are launches, and each fits its kernel."""
    if not plan.launches:
        raise BadInput(
            f"{plan.name} has no launch; add a comment such as `LAUNCH: kernel<<<1, 32>>>()`"
        )
    kernels = signatures(ptx)
    for launch in plan.launches:
        if cause := _misfit(launch, kernels):
            raise mistake(plan.name, launch.line, cause)


def _size(parameter: bytes) -> int:
    scalar = _TYPE.search(parameter)
    if not scalar:  # .texref, .samplerref or .surfref
        return ADDRESS_SIZE
    factors = (lanes or length for lanes, length in _FACTOR.findall(parameter))
    count = math.prod(int(factor, 16 if b"x" in factor.lower() else 10) for factor in factors)
    return int(scalar[1]) // 8 * int(scalar[2] or 1) * count


def _misfit(launch: Launch, kernels: dict[str, tuple[int, ...]]) -> str | None:
    if launch.kernel not in kernels:
        names = [*kernels][:_NAMES_SHOWN] + ["..."] * (len(kernels) > _NAMES_SHOWN)
        return f"unknown kernel {launch.kernel}; the PTX has {', '.join(names) or 'no .entry'}"
    sizes = kernels[launch.kernel]
    if len(sizes) != len(launch.arguments):
        return (
            f"wrong number of arguments: {launch.kernel} takes {len(sizes)}, "
            f"and is given {len(launch.arguments)}"
        )
    for number, (size, given) in enumerate(zip(sizes, launch.arguments, strict=True), 1):
        if size != given.size:
            what = given.name if isinstance(given, Reference) else given.element.name
            return (
                f"argument {number} ({what}) has {given.size} bytes, "
                f"and that parameter of {launch.kernel} has {size}"
            )
    return None
