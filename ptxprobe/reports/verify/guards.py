"""The lit guard for a module, held against the verdicts that were just seen."""

from __future__ import annotations

import functools
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.features.expression import holds
from ptxprobe.lint.guards import guard_for
from ptxprobe.ptx.header import Header
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version
from ptxprobe.verify.results import Assembly

Seen = tuple[tuple[Report, bool], ...]
"""Each toolkit, oldest first, and whether the module built on it."""


class GuardedCommand(NamedTuple):
    guard: str
    command: str
    """The end of a RUN line that makes the same build."""


def guarded_command(
    results: Sequence[Assembly], toolkits: Sequence[Report]
) -> GuardedCommand | None:
    """For the results of one module and SM. None unless the guard holds just where it built."""
    sm, headers = results[0].sm, [result.header for result in results if result.header]
    if not (sm and headers) or any(result.isa for result in results):
        return None
    # Only ptxas can tell that a module with no `.address_size` is 32-bit, and not every one does.
    header = max(headers, key=lambda header: header.address_size == 32)
    is_retargeted = any(result.retargeted for result in results)
    if is_retargeted and sm != header.target:
        return None
    built = {result.toolkit: result.ok for result in results}
    seen = tuple((ptxas, built[ptxas.version]) for ptxas in toolkits if ptxas.version in built)
    return _guarded(header, None if is_retargeted else sm, results[0].flags, seen)


@functools.lru_cache(maxsize=1024)
def _guarded(
    header: Header, arch: Target | None, flags: tuple[str, ...], seen: Seen
) -> GuardedCommand | None:
    guard = guard_for(header, arch, flags)
    admitted = [(ptxas, ok) for ptxas, ok in seen if holds(guard, ptxas.features)]
    if any(ok for _, ok in admitted):
        guard = guard_for(header, arch, flags, without=_suspects(admitted))
    if guard == "false" or any(holds(guard, ptxas.features) != ok for ptxas, ok in seen):
        return None
    return GuardedCommand(guard, _command(arch, flags))


def _suspects(admitted: Sequence[tuple[Report, bool]]) -> list[Version]:
    """The releases that failed, and those beside them that nothing has cleared."""

    def is_suspect(release: Version) -> bool:
        earlier = [ok for ptxas, ok in admitted if ptxas.version.release <= release]
        later = [ok for ptxas, ok in admitted if ptxas.version.release >= release]
        return not all(earlier[-1:] + later[:1])

    return list(filter(is_suspect, atlas.releases()))


def _command(arch: Target | None, flags: tuple[str, ...]) -> str:
    if not arch:
        return shlex.join(("%ptxas-auto", *flags))
    if "-c" in flags:
        return shlex.join(("%ptxas-verify", f"-arch={arch}", *(f for f in flags if f != "-c")))
    return shlex.join(("%ptxas", f"-arch={arch}", *flags, "-o", "%t.cubin", "-"))
