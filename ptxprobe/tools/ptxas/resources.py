"""Read the statistics that `ptxas -v` prints, and hold them against the cubin. Pure."""

from __future__ import annotations

import hashlib
import re

from ptxprobe.errors import BrokenTool
from ptxprobe.tools.ptxas import cubin
from ptxprobe.values.kernels import FunctionResources, Kernel, Resources

_STATISTIC = re.compile(
    r"^\S* ?info *: (?:"
    r"Compiling entry function '(?P<entry>[^'\n]+)'.*"
    r"|Function properties for (?P<function>\S+)\n(?:\S* +\.)? *(?P<frame>.*stack frame.*)"
    r"|Used (?P<registers>\d+) registers?(?P<usage>.*)"
    r"|\d+ bytes gmem(?P<module>.*)"
    r"|Compile time = .*|Overriding (?:maximum register limit|global maxrregcount) .*"
    r")\n?",
    re.MULTILINE,
)
_FRAME = re.compile(
    r"(-?\d+) bytes stack frame, (-?\d+) bytes spill stores, (-?\d+) bytes spill loads"
)
_SHARED = re.compile(r", (\d+) bytes smem")
_CONSTANT = re.compile(r", (\d+) bytes cmem\[")
_HASH_DIGITS = 16


def without_statistics(log: str) -> str:
    """What is left of the log: errors, warnings, advisories and any line of an unknown kind."""
    return _STATISTIC.sub("", log)


def read_resources(log: str, image: bytes) -> Resources:
    """The resources in the log of a build that gave the cubin `image`.

    Raises BrokenTool unless every kernel of the cubin has all its numbers in the log.
    """
    frames: dict[str, FunctionResources] = {}
    usages: dict[str, tuple[int, str]] = {}
    entries, constant = [], 0
    for line in _STATISTIC.finditer(log):
        if line["entry"]:
            entries.append(line["entry"])
        elif name := line["function"]:
            # A function is compiled again for each kernel that calls it. Its worst copy counts.
            frame = _frame(name, line["frame"])
            frames[name] = max(frame, frames.get(name, frame))
        elif line["registers"] and entries:
            usages.setdefault(entries[-1], (int(line["registers"]), line["usage"]))
        elif line["module"]:
            constant = _constant(line["module"])

    sections = cubin.sections_of(image)
    codes = cubin.code_sections(sections)
    kernels = []
    for name in sorted(cubin.kernel_names(sections).union(entries)):
        if name not in usages or name not in frames or name not in codes:
            raise _unreadable(name)
        registers, usage = usages[name]
        _, stores, loads, stack = frames.pop(name)
        shared = _SHARED.search(usage)
        if usage.count("smem") != bool(shared):
            raise _unreadable(name)
        sizes = (stores, loads, stack, int(shared[1]) if shared else 0, _constant(usage))
        code = hashlib.sha256(codes[name]).hexdigest()[:_HASH_DIGITS]
        kernels.append(Kernel(name, registers, *sizes, code, cubin.block_size(sections, name)))
    functions = sorted(frame for frame in frames.values() if any(frame[1:]))
    return Resources(tuple(kernels), tuple(functions), constant)


def _frame(name: str, text: str) -> FunctionResources:
    if not (numbers := _FRAME.match(text)):
        raise _unreadable(name)
    stack, stores, loads = map(int, numbers.groups())
    return FunctionResources(name, stores, loads, stack)


def _constant(usage: str) -> int:
    banks = _CONSTANT.findall(usage)
    if len(banks) != usage.count("cmem"):
        raise _unreadable("constant memory")
    return sum(map(int, banks))


def _unreadable(subject: str) -> BrokenTool:
    return BrokenTool(
        f"cannot read what `ptxas -v` says about {subject}; "
        "if a script stands for ptxas, it must pass on all of the output"
    )
