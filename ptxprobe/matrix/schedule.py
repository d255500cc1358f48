"""Guess how long each test takes, so that the longest start first and all cores end together."""

from __future__ import annotations

import contextlib
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ptxprobe import cache
from ptxprobe.matrix.results import Result

_MOST_REMEMBERED = 2000
_SHORTEST = 0.02
_BYTES_A_SECOND = 200_000
_A_GENERATOR = 5.0


def expected_seconds(tests: Mapping[str, Any], scopes: Iterable[str]) -> dict[str, float]:
    """Each test's time in the last run of these scopes or in lit's, or else a guess."""
    known = cache.load_json(_entry(scopes)) or {}
    return {
        name: known.get(name) or test.previous_elapsed or _guess(test.getFilePath())
        for name, test in tests.items()
    }


def remember_seconds(results: Iterable[Result], scopes: Iterable[str]) -> None:
    """Keep the times of the slowest tests for the next run."""
    slowest: Counter[str] = Counter()
    for result in results:
        slowest[result.test] = max(slowest[result.test], round(result.seconds * 1000))
    kept = slowest.most_common(_MOST_REMEMBERED)
    cache.store_json(_entry(scopes), {name: max(ms / 1000, _SHORTEST) for name, ms in kept})


def _entry(scopes: Iterable[str]) -> str:
    return cache.key("test times", *sorted(set(scopes)))


def _guess(path: str) -> float:
    if path.endswith(".py"):  # It writes its own input, so its size says nothing.
        return _A_GENERATOR
    with contextlib.suppress(OSError):
        return _SHORTEST + os.stat(path).st_size / _BYTES_A_SECOND
    return _SHORTEST
