"""Strings that sort by the numbers in them."""

from __future__ import annotations


class NumberedName(str):
    """Equal to its text, so it is its own JSON, but ordered so that 9.0 is less than 12.4."""

    __slots__ = ()

    @staticmethod
    def sort_key(text: str) -> tuple[int, ...]:
        raise NotImplementedError

    def __lt__(self, other: str) -> bool:
        return self.sort_key(self) < self.sort_key(other)

    def __le__(self, other: str) -> bool:
        return self.sort_key(self) <= self.sort_key(other)

    def __gt__(self, other: str) -> bool:
        return self.sort_key(self) > self.sort_key(other)

    def __ge__(self, other: str) -> bool:
        return self.sort_key(self) >= self.sort_key(other)


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 9
