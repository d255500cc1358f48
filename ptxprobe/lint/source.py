"""Text that remembers where in its file each character came from, and edits to that file."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NOWHERE = -1


class Edit(NamedTuple):
    """The replacement of a range of a file's characters."""

    start: int
    end: int
    new: str


class Text(NamedTuple):
    """A string made of pieces of a file."""

    value: str
    marks: tuple[tuple[int, int], ...]
    """Where each piece starts: in `value`, and in the file."""

    @staticmethod
    def at(offset: int, value: str) -> Text:
        """The text `value`, which stands in one piece at `offset` in the file."""
        return Text(value, ((0, offset),))

    def offset(self, index: int) -> int:
        """The place in the file of `index`. Between two pieces, it is that of the second."""
        start, offset = self.marks[bisect_left(self.marks, (index + 1,)) - 1]
        return offset if offset == NOWHERE else offset + index - start

    def cut(self, start: int, end: int) -> Text:
        """The part from `start` to `end`."""
        marks: tuple[tuple[int, int], ...] = ((0, self.offset(start)),)
        if len(self.marks) > 1:
            inner = slice(*(bisect_left(self.marks, (index + 1,)) for index in (start, end)))
            marks += tuple((index - start, offset) for index, offset in self.marks[inner])
        return Text(self.value[start:end], marks)

    def stripped(self, start: int, end: int) -> Text:
        """A cut without the white space around it."""
        part = self.value[start:end]
        start += len(part) - len(part.lstrip())
        return self.cut(start, start + len(part.strip()))

    def replaced_by(self, new: str) -> tuple[Edit, ...]:
        """The edits that put `new` in this text's place, and keep the line breaks within it."""
        ends = [index for index, _ in self.marks[1:]] + [len(self.value)]
        edits: list[Edit] = []
        for (start, offset), end in zip(self.marks, ends, strict=True):
            piece = self.value[start:end]
            if offset != NOWHERE and piece.strip():
                first, last = len(piece) - len(piece.lstrip()), len(piece.rstrip())
                edits.append(Edit(offset + first, offset + last, "" if edits else new))
        return tuple(edits)


def joined(parts: Iterable[Text]) -> Text:
    """One text made of `parts`, end to end."""
    values: list[str] = []
    marks: list[tuple[int, int]] = []
    length = 0
    for part in parts:
        values.append(part.value)
        marks += [(length + index, offset) for index, offset in part.marks]
        length += len(part.value)
    return Text("".join(values), tuple(marks))


def insertion(offset: int, new: str) -> Edit:
    """The edit that adds `new` at `offset`."""
    return Edit(offset, offset, new)


def edited(content: str, changes: Iterable[Sequence[Edit]]) -> str:
    """`content` with `changes` made. One that overlaps an earlier one is left out, whole."""
    chosen: dict[Edit, None] = {}
    touched: set[int] = set()
    for change in changes:
        new = [edit for edit in change if edit not in chosen]  # Findings can ask for the same edit.
        offsets = {at for edit in new for at in range(edit.start, max(edit.end, edit.start + 1))}
        if touched.isdisjoint(offsets):
            touched |= offsets
            chosen |= dict.fromkeys(new)
    pieces, done = [], 0
    for start, end, text in sorted(chosen, key=lambda edit: edit[:2]):
        pieces += [content[done:start], text]
        done = end
    return "".join([*pieces, content[done:]])


def decoded(content: bytes) -> str:
    """A file's content as text, from which `encoded` gives back every byte."""
    return content.decode(errors="surrogateescape")


def encoded(content: str) -> bytes:
    """The bytes that `decoded` made `content` from."""
    return content.encode(errors="surrogateescape")
