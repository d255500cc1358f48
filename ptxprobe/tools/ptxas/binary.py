"""The report of the ptxas at one path, from the cache where that is safe."""

from __future__ import annotations

import contextlib
import json
import os
from dataclasses import replace

from ptxprobe import cache
from ptxprobe.errors import BrokenTool, NotFound
from ptxprobe.values.report import Report
from ptxprobe.values.report_json import from_json, to_json

# The smallest real ptxas is twice this.
_LARGEST_WRAPPER = 5 << 20

_WRAPPER = "wrapper:"

_latest: dict[str, Report] = {}


def probe_binary(path: str, origin: str = "") -> Report:
    if not os.path.isfile(path):
        raise NotFound(f"there is no ptxas at {path}{f' ({origin})' if origin else ''}")
    if not os.access(path, os.X_OK):
        raise BrokenTool(f"{path} is not executable; run `chmod +x` on it, or choose another")
    stamp = cache.stamp(path)
    entry = None if _is_wrapper(path) else cache.key("ptxas", os.path.realpath(path), stamp)
    answers = cache.load(entry) if entry else None
    if answers is None:
        from ptxprobe.tools.ptxas.probe import interrogate

        answers = json.dumps(to_json(interrogate(path))).encode()
        if cache.stamp(path) != stamp:
            raise _replaced(path)
        if entry:
            cache.store(entry, answers)
    # A wrapper's own file says nothing of its target, so its fresh answers have to.
    identity = f"{stamp} {entry or _WRAPPER + cache.key(answers.decode())}"
    report = replace(from_json(json.loads(answers)), path=path, origin=origin, identity=identity)
    _latest[path] = report
    return report


def in_use(path: str) -> Report:
    """The report of the ptxas at `path` that this run began with.

    It is quick enough for tools, which are called thousands of times.
    """
    report = _latest.get(path) or probe_binary(path)
    check_unchanged(report)
    return report


def is_wrapped(report: Report) -> bool:
    return _WRAPPER in report.identity


def _is_wrapper(path: str) -> bool:
    """Whether `path` is a script, a shim or a multi-call program, whose target can change."""
    real = os.path.realpath(path)
    return "ptxas" not in os.path.basename(real).lower() or os.stat(real).st_size < _LARGEST_WRAPPER


def check_unchanged(report: Report) -> None:
    """Raise BrokenTool if the binary is no longer the one that `report` describes."""
    with contextlib.suppress(OSError):
        if report.identity.startswith(f"{cache.stamp(report.path)} "):
            return
    raise _replaced(report.path)


def _replaced(path: str) -> BrokenTool:
    return BrokenTool(f"{path} was replaced or removed while in use; run again")
