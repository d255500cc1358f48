"""The functions that the driver provides. Each takes and gives int64 arrays."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ptxprobe.launch.interpreter.datatypes import (
    Array,
    unsigned,
)
from ptxprobe.launch.interpreter.instructions.printf import print_formatted, strings_at
from ptxprobe.launch.interpreter.stops import Trap
from ptxprobe.launch.interpreter.threads import Threads


def _malloc(threads: Threads, sizes: Array) -> Array:
    return np.array(
        [threads.wave.grid.memory.malloc(size) for size in unsigned(sizes).tolist()], np.int64
    )


def _free(threads: Threads, addresses: Array) -> Array:
    are_freed = [not each or threads.wave.grid.memory.free(each) for each in addresses.tolist()]
    threads.forbid(~np.array(are_freed), "frees memory that malloc did not give, or frees it twice")
    return addresses


def _fail_assertion(
    threads: Threads, conditions: Array, files: Array, lines: Array, functions: Array, _: Array
) -> Array:
    """Reports only the first thread, in the driver's words."""
    wave, lane = threads.wave, threads.lanes[:1]
    condition, file, function = (
        strings_at(threads, each[:1], lane)[0] for each in (conditions, files, functions)
    )
    block, thread = (
        ",".join(str(along(lane, axis)[0]) for axis in range(3))
        for along in (wave.block_id, wave.thread_id)
    )
    place = f"{file}:{lines[0]}: {function}: block: [{block}], thread: [{thread}]"
    wave.grid.stderr += f"{place} Assertion `{condition}` failed.\n".encode("latin-1")
    raise Trap("fails an assertion", int(lane[0]), "CUDA_ERROR_ASSERT")


SYSTEM_CALLS: dict[str, tuple[Callable[..., Array], int]] = {
    "vprintf": (print_formatted, 2),
    "malloc": (_malloc, 1),
    "free": (_free, 1),
    "__assertfail": (_fail_assertion, 5),
}
"""Each function, and the number of its arguments."""
