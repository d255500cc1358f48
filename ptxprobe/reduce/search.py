"""Try smaller modules on all cores, and keep the first in order that still fails.

Only the order of the candidates decides, so the result does not depend on the number of cores.
"""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from ptxprobe.process.threads import in_parallel

Form = TypeVar("Form")
"""A module as a tree, or as lines."""


class Parts(NamedTuple, Generic[Form]):
    """The parts of a module of one kind, such as its instructions, of which any run may go."""

    number: int
    without: Callable[[slice], Form]


class Search(Generic[Form]):
    """Holds the smallest form so far, which `cut` and `edit` improve on."""

    def __init__(
        self,
        form: Form,
        text_of: Callable[[Form], bytes],
        still_fails: Callable[[bytes], bool],
        keep: Callable[[bytes], None],
        jobs: int | None,
    ) -> None:
        """`keep` is given each module that becomes the best."""
        self.form = form
        self._text_of, self._still_fails, self._keep = text_of, still_fails, keep
        self._jobs = jobs
        self._tried: set[bytes] = set()

    def cut(self, parts_of: Callable[[Form], Parts[Form]]) -> None:
        """Remove all the parts, or else halves, then quarters, and so on down to single ones."""
        parts = parts_of(self.form)
        size = parts.number
        while size:
            # From the end, so that a use goes before its definition.
            stop = parts.number
            while stop:
                runs = [slice(max(end - size, 0), end) for end in range(stop, 0, -size)]
                index = self._take_first([partial(parts.without, run) for run in runs])
                if index is None:
                    break
                parts = parts_of(self.form)
                stop = min(runs[index].start, parts.number)
            size = 0 if size == 1 else (min(size, parts.number) + 1) // 2

    def edit(self, edits_of: Callable[[Form], Iterable[Callable[[], Form]]]) -> None:
        """Make each of the edits that keeps the failure, one after another."""
        start = 0
        while (index := self._take_first(list(edits_of(self.form))[start:])) is not None:
            start += index

    def _take_first(self, candidates: Sequence[Callable[[], Form]]) -> int | None:
        """Adopt the first candidate that still fails, and return its index."""
        current = self.form

        def attempt(candidate: Callable[[], Form]) -> tuple[Form | None, bytes, bytes]:
            if (form := candidate()) == current:
                return None, b"", b""
            text = self._text_of(form)
            digest = hashlib.sha256(text).digest()
            fails = digest not in self._tried and self._still_fails(text)
            return (form, text, digest) if fails else (None, b"", digest)

        # Closing it stops the trials of later candidates, whose answers no longer matter.
        with contextlib.closing(in_parallel(attempt, candidates, self._jobs)) as answers:
            for index, (form, text, digest) in enumerate(answers):
                self._tried.add(digest)
                if form is not None:
                    self.form = form
                    self._keep(text)
                    return index
        return None
