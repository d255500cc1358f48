"""Match the modules and kernels of two `verify` runs, even where their names have changed.

A wheel has its version in its name, Triton files a kernel under a hash of its source, and a
stripped library only numbers its modules. Those are matched by the kernels in them.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from ptxprobe.values.kernels import FunctionResources, Kernel
from ptxprobe.verify.names import lasting_name
from ptxprobe.verify.request import INSIDE, NUMBERED
from ptxprobe.verify.results import Assembly

Item = TypeVar("Item")
Named = TypeVar("Named", Kernel, FunctionResources)
Keys = Callable[[Item], Iterable[Hashable]]

_NUMBER = re.compile(rf"{INSIDE}.*{NUMBERED}\d+$")


def pair_modules(
    old: Sequence[Assembly], new: Sequence[Assembly]
) -> list[tuple[Assembly | None, Assembly | None]]:
    """Each result of `new` with its match in `old`, then those of `old` that have none."""
    has_same_files = {each.file for each in old} == {each.file for each in new}

    def has_lasting_name(result: Assembly) -> bool:
        return has_same_files or not _NUMBER.search(result.file)

    return _paired(
        old,
        new,
        lambda each: [(each.file, each.sm)] if has_lasting_name(each) else [],
        lambda each: [each.file] if has_lasting_name(each) and not each.is_variant else [],
        lambda each: _by_kernels(each, _tail(each.file), "code"),
        lambda each: _by_kernels(each, _tail(each.file), "threads"),
        lambda each: _by_kernels(each, "", "name"),
        lambda each: ((each.sm, lasting_name(kernel.name)) for kernel in each.kernels),
        lambda each: [(each.file, each.sm)],
        lambda each: [(_tail(each.file), each.sm)],
    )


def pair_kernels(
    old: Sequence[Named], new: Sequence[Named]
) -> list[tuple[Named | None, Named | None]]:
    """The same for the kernels, or the device functions, of one module."""
    return _paired(old, new, lambda each: [each.name], lambda each: [lasting_name(each.name)])


def _paired(
    old: Sequence[Item], new: Sequence[Item], *rounds: Keys[Item]
) -> list[tuple[Item | None, Item | None]]:
    """In each round, items that are still single are paired if they share a key."""
    single = dict(enumerate(old))
    partners: dict[int, Item] = {}
    for keys_of in rounds:
        if not single or len(partners) == len(new):
            break
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, item in single.items():
            for key in keys_of(item):
                waiting[key].append(at)
        for at, item in enumerate(new):
            for key in () if at in partners else keys_of(item):
                queue = waiting.get(key)
                while queue and queue[0] not in single:
                    queue.popleft()
                if queue:
                    partners[at] = single.pop(queue.popleft())
                    break
    pairs: list[tuple[Item | None, Item | None]]
    pairs = [(partners.get(at), item) for at, item in enumerate(new)]
    return pairs + [(item, None) for item in single.values()]


def _by_kernels(result: Assembly, name: str, field: str) -> list[Hashable]:
    kernels = tuple((kernel.name, getattr(kernel, field)) for kernel in result.kernels)
    return [(name, result.sm, kernels)] if kernels else []


def _tail(file: str) -> str:
    """A module's name without its folders, or without the name of the file that it is in."""
    return file.partition(INSIDE)[2] or re.split(r"[/\\]", file)[-1]
