"""Keep results, so that the same PTX and comments are interpreted once for all toolkits."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable

from ptxprobe import cache, storage
from ptxprobe.launch.interpreter.source import fingerprint
from ptxprobe.launch.plan import Array, Plan, Stored
from ptxprobe.launch.results import Execution, Verdict

# Stands for the file's name in messages, since each toolkit's run may have a copy of its own.
_NAME = "\0"


def remembered(ptx: bytes, plan: Plan, interpret: Callable[[Plan], Execution]) -> Execution:
    nameless = plan._replace(name=_NAME, data_dir=".")
    try:
        entry = None if plan.returned or cache.is_bypassed() else _key(ptx, nameless)
    except OSError:  # A data file is gone, which the interpreter will report.
        entry = None
    if entry and (stored := cache.load_json(entry)):
        verdict, message, held, stdout, stderr = stored
        printed = bytes.fromhex(stdout), bytes.fromhex(stderr)
        execution = Execution(Verdict(verdict), message, held, *printed)
    else:
        execution = interpret(plan if entry is None else nameless)
        if entry and execution.verdict is not Verdict.TIMEOUT:
            cache.store_json(
                entry, [*execution[:3], execution.stdout.hex(), execution.stderr.hex()]
            )
    return execution._replace(message=execution.message.replace(_NAME, plan.name))


def _key(ptx: bytes, plan: Plan) -> str:
    arrays = [*plan.buffers.values()]
    for launch in plan.launches:
        arrays += [each for each in launch.arguments if isinstance(each, Array)]
        arrays += [each.array for each in launch.expectations]
    files = [cache.stamp(each.values.path) for each in arrays if isinstance(each.values, Stored)]
    return cache.key("interpreted", _code(), fingerprint(ptx), repr(plan), *files)


@functools.cache
def _code() -> str:
    """Changes when the interpreter is edited, as it is between the releases of a clone."""
    folders = (storage.PACKAGE / "launch", storage.PACKAGE / "ptx")
    paths = sorted(os.fspath(path) for folder in folders for path in folder.rglob("*.py"))
    return cache.key(*map(cache.stamp, paths))
