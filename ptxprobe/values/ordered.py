"""Strings that sort by the numbers in them."""

from __future__ import annotations

from ptxprobe.errors import BadInput


class BadName(BadInput, ValueError):
    """Something is not the version or the target that it should be."""


class NumberedName(str):
    """Equal to its text, so it is its own JSON, but ordered so that 9.0 is less than 12.4."""

    __slots__ = ()

    @staticmethod
    def sort_key(text: str) -> tuple[int, ...]:
        raise NotImplementedError

    @classmethod
    def key_of(cls, other: object) -> tuple[int, ...]:
        """The sort key of what it is compared with: text, a number or a tuple of numbers."""
        return cls.sort_key(other if type(other) is cls else cls.from_any(other))

    @classmethod
    def from_any(cls, value: object) -> NumberedName:
        raise NotImplementedError

    def __lt__(self, other: object) -> bool:
        return self.sort_key(self) < self.key_of(other)

    def __le__(self, other: object) -> bool:
        return self.sort_key(self) <= self.key_of(other)

    def __gt__(self, other: object) -> bool:
        return self.sort_key(self) > self.key_of(other)

    def __ge__(self, other: object) -> bool:
        return self.sort_key(self) >= self.key_of(other)


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 9


def dotted(value: object) -> str:
    """`12.8` for that text, that float or `(12, 8)`. Anything else gives text that is no number."""
    return ".".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
