"""Find the top folder of a suite that has no lit config. Its tests are named from there.

The top follows from where the tests are, and not from how their paths were typed.
"""

from __future__ import annotations

import os
import tempfile
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from ptxprobe.inputs import TEST_LIMIT, read_file


def whole_folders(paths: Sequence[str]) -> dict[str, str]:
    """What each path stands for: its folder, if the paths are all of `folder/*`, or else itself."""
    siblings: dict[Path, set[str]] = defaultdict(set)
    for path in map(Path, paths):
        siblings[path.parent].add(path.name)
    whole = {
        folder
        for folder, names in siblings.items()
        if len(names) > 1 and folder != Path() and names == _visible_names(folder)
    }
    return {path: str(Path(path).parent) if Path(path).parent in whole else path for path in paths}


def top_of(folder: Path, suffixes: Collection[str]) -> Path:
    """The highest folder that is reached from `folder` through folders that each hold a test."""
    top = folder
    while not _is_outside_any_suite(top.parent) and _holds_a_test(top.parent, tuple(suffixes)):
        top = top.parent
    return top


def _visible_names(folder: Path) -> set[str]:
    try:
        return {name for name in os.listdir(folder) if not name.startswith(".")}
    except OSError:  # A folder that cannot be listed is no part of a suite.
        return set()


def _is_outside_any_suite(folder: Path) -> bool:
    """Whether `folder` is one that collects stray files, and has another name on each machine."""
    shared = (folder.anchor, os.path.expanduser("~"), tempfile.gettempdir())
    return os.path.lexists(folder / ".git") or folder in (Path(each).resolve() for each in shared)


def _holds_a_test(folder: Path, suffixes: tuple[str, ...]) -> bool:
    files = (folder / name for name in _visible_names(folder) if name.lower().endswith(suffixes))
    return any(
        b"RUN:" in read_file(file, TEST_LIMIT)
        for file in files
        if file.is_file() and os.access(file, os.R_OK) and file.stat().st_size <= TEST_LIMIT
    )
