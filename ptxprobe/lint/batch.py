"""Review or mend many files, on all cores where there are enough of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ptxprobe.inputs import TEST_LIMIT, read_file
from ptxprobe.lint import files
from ptxprobe.lint.findings import Review
from ptxprobe.lint.saving import Rewrite

FEWEST_FILES_FOR_WORKERS = 1000
"""With fewer files, starting the workers costs more than they save."""

_FILES_AT_A_TIME = 25


class Chore(NamedTuple):
    """What to do with each file."""

    criteria: files.Criteria
    mends: bool


class Linted(NamedTuple):
    """One file's review, and its new content if it was mended."""

    review: Review
    change: Rewrite | None = None


def lint_all(paths: Sequence[str], chore: Chore) -> Iterator[Linted]:
    """The result for each of `paths`, in any order. Nothing is written."""
    if len(paths) >= FEWEST_FILES_FOR_WORKERS:
        from ptxprobe.process.threads import core_count

        if (jobs := core_count()) > 1:
            from ptxprobe.process.workers import in_workers

            starts = range(0, len(paths), _FILES_AT_A_TIME)
            groups = [paths[start : start + _FILES_AT_A_TIME] for start in starts]
            return chain.from_iterable(in_workers(_lint_group, chore, groups, jobs))
    return (_lint(chore, path) for path in paths)


def _lint_group(chore: Chore, paths: Sequence[str]) -> list[Linted]:
    return [_lint(chore, path) for path in paths]


def _lint(chore: Chore, path: str) -> Linted:
    content = read_file(path, TEST_LIMIT)
    if not chore.mends:
        return Linted(files.review(path, content, chore.criteria))
    mended, review = files.mend(path, content, chore.criteria)
    return Linted(review, Rewrite(path, content, mended) if mended != content else None)
