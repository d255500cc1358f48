"""glibc's malloc settings that make ptxas faster, where they do.

Half of a small assembly is page faults. A heap that grows in large steps, on huge pages, has a
fifth as many. The machine code is the same, and ptxas holds about 5 MB more.
"""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Mapping
from pathlib import Path

VARIABLE = "GLIBC_TUNABLES"
TUNABLES = ":".join(
    f"glibc.malloc.{name}={value}"
    for name, value in (
        ("hugetlb", 1),
        ("top_pad", 32 << 20),
        ("trim_threshold", 1 << 30),
        ("mmap_threshold", 32 << 20),
    )
)

_HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage")
_OLDER_VARIABLES = ("MALLOC_TOP_PAD_", "MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_")


def tuned(env: Mapping[str, str] | None) -> Mapping[str, str] | None:
    """`env` with our settings added, unless the user has malloc settings. None is our own."""
    given = os.environ if env is None else env
    if not are_faster_here() or _has_malloc_settings(given) or _has_malloc_settings(os.environ):
        return env
    return {**given, VARIABLE: ":".join(filter(None, (given.get(VARIABLE), TUNABLES)))}


@functools.cache
def are_faster_here() -> bool:
    """Whether glibc can ask for huge pages of 2 MB, and the kernel gives them only when asked."""
    if sys.platform != "linux":
        return False
    try:
        library, version = (os.confstr("CS_GNU_LIBC_VERSION") or "").split()
        return (
            (library, [*map(int, version.split(".")[:2])]) >= ("glibc", [2, 35])
            and "[madvise]" in (_HUGE_PAGES / "enabled").read_text()
            and int((_HUGE_PAGES / "hpage_pmd_size").read_text()) == 2 << 20
        )
    except (OSError, ValueError):
        return False


def _has_malloc_settings(env: Mapping[str, str]) -> bool:
    return "glibc.malloc." in env.get(VARIABLE, "") or any(name in env for name in _OLDER_VARIABLES)
