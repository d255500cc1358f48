"""Runs of neighbours, written as ranges."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import groupby


def spans(chosen: Collection[str], among: Sequence[str]) -> str:
    """`12.0-12.2, 12.8` for those four, where `among` lists all candidates in order."""
    runs = [list(run) for is_chosen, run in groupby(among, chosen.__contains__) if is_chosen]
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
