"""Keep a build for as long as no file that it read has changed.

A build takes seconds and is the same for every toolkit, so it is kept in memory and on disk.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable

from ptxprobe import cache
from ptxprobe.tools.call import Call
from ptxprobe.tools.sycl.build import SyclBuild, build
from ptxprobe.tools.sycl.recorder import Handover
from ptxprobe.values.outcome import Outcome

# Those by which a compiler is given other options, headers or libraries.
_VARIABLES = (
    *("ICPXCFG", "ICXCFG", "CCC_OVERRIDE_OPTIONS"),
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LD_LIBRARY_PATH", "LD_PRELOAD"),
)

_in_memory: dict[str, bytes] = {}


def kept_build(call: Call, libdevice: str | None = None, *, on_disk: bool = True) -> SyclBuild:
    """The result of `build`, which runs only if no earlier result still holds."""
    env = call.env or os.environ
    settings = [env.get(name, "") for name in _VARIABLES]
    entry = cache.key("sycl build", call.program, libdevice or "", *settings, *call.arguments)
    on_disk = on_disk and not _is_script(call.program)
    if stored := _in_memory.get(entry) or (on_disk and cache.load(entry)):
        state, inputs, messages, handovers = json.loads(stored)
        if state == state_of(inputs, call.cwd):
            recorded = tuple(Handover(tuple(options), ptx) for options, ptx in handovers)
            return SyclBuild(Outcome(0, stderr=messages.encode()), recorded, tuple(inputs))
    start = time.time_ns()
    made = build(call, libdevice)
    if made.inputs:
        state = state_of(made.inputs, call.cwd)
        paths = (os.path.join(call.cwd, name) for name in made.inputs)
        # A file that was edited during the build must not be filed under its new stamp.
        if all(os.stat(path).st_ctime_ns < start for path in filter(os.path.isfile, paths)):
            record = (state, made.inputs, made.outcome.text, made.handovers)
            _in_memory[entry] = json.dumps(record).encode()
            if on_disk:
                cache.store(entry, _in_memory[entry])
    return made


def state_of(inputs: Iterable[str], cwd: str) -> str:
    """Text that changes when any of `inputs` does."""
    return cache.key(*(_stamp(os.path.join(cwd, name)) for name in inputs))


def _stamp(path: str) -> str:
    """Text that changes when `path` does. For a folder, only the names in it count."""
    try:
        if os.path.isdir(path):
            return "/".join(sorted(name for name in os.listdir(path) if name[0] != "."))
        return cache.stamp(path)
    except OSError:
        return "gone"


def _is_script(program: str) -> bool:
    """Whether the program is a script, whose target can change unseen."""
    with open(program, "rb") as file:
        return file.read(2) == b"#!"
