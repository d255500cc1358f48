"""Text that remembers where in its file each character came from, and edits to that file."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NOWHERE = -1


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class Text(NamedTuple):
    value: str
    marks: tuple[tuple[int, int], ...]
    """Where each piece starts: in `value`, and in the file."""

    @staticmethod
    def at(offset: int, value: str) -> Text:
        return Text(value, ((0, offset),))

    def offset(self, index: int) -> int:
        """Between two pieces, that of the second."""
        start, offset = self.marks[bisect_left(self.marks, (index + 1,)) - 1]
        return offset if offset == NOWHERE else offset + index - start

    def cut(self, start: int, end: int) -> Text:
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
        """Line breaks and comment markers between the pieces stay as they are."""
        ends = [index for index, _ in self.marks[1:]] + [len(self.value)]
        edits: list[Edit] = []
        for (start, offset), end in zip(self.marks, ends, strict=True):
            piece = self.value[start:end]
            if offset != NOWHERE and piece.strip():
                first, last = len(piece) - len(piece.lstrip()), len(piece.rstrip())
                edits.append(Edit(offset + first, offset + last, "" if edits else new))
        return tuple(edits)


def joined(parts: Iterable[Text]) -> Text:
    values: list[str] = []
    marks: list[tuple[int, int]] = []
    length = 0
    for part in parts:
        values.append(part.value)
        marks += [(length + index, offset) for index, offset in part.marks]
        length += len(part.value)
    return Text("".join(values), tuple(marks))


def insertion(offset: int, new: str) -> Edit:
    return Edit(offset, offset, new)


def edited(content: str, changes: Iterable[Sequence[Edit]]) -> str:
    """Each change is made whole, or not at all if it touches an earlier one."""
    chosen: list[Edit] = []
    touched: set[int] = set()
    for change in changes:
        offsets = {at for edit in change for at in range(edit.start, edit.end + 1)}
        if touched.isdisjoint(offsets):
            touched |= offsets
            chosen += change
    pieces, done = [], 0
    for start, end, new in sorted(chosen):
        pieces += [content[done:start], new]
        done = end
    return "".join([*pieces, content[done:]])


def decoded(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def encoded(content: str) -> bytes:
    """The reverse of `decoded`, to the byte."""
    return content.encode(errors="surrogateescape")
