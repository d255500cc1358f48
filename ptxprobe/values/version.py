"""Dotted versions: toolkits (12.4.131), releases (12.4) and PTX ISAs (8.0)."""

from __future__ import annotations

import os

from ptxprobe.values.ordered import BadName, NumberedName, dotted, is_number

VersionLike = str | int | float | tuple[int, ...]


class Version(NumberedName):
    """A string that compares by its numbers: with `"12.8"`, `(12, 8)` or `13`."""

    __slots__ = ()

    def __new__(cls, text: str) -> Version:
        if not (isinstance(text, str) and is_version(text)):
            raise BadName(f"{text!r} is not a version such as 12.4")
        return super().__new__(cls, text)

    @classmethod
    def from_any(cls, value: object) -> Version:
        return cls(dotted(value))

    @staticmethod
    def sort_key(text: str) -> tuple[int, ...]:
        return tuple(map(int, text.split(".")))

    @property
    def parts(self) -> tuple[int, ...]:
        return self.sort_key(self)

    @property
    def release(self) -> Version:
        """12.4 for 12.4.131."""
        return Version(".".join(self.split(".")[:2]))

    def is_within(self, prefix: Version) -> bool:
        """12.4.131 is within 12, 12.4 and 12.4.131."""
        return self.parts[: len(prefix.parts)] == prefix.parts


Isa = Version


def as_choice(ptxas: VersionLike | os.PathLike[str]) -> str:
    """A path or a version as `--ptxas` takes it. Raises BadInput for anything else."""
    return os.fsdecode(ptxas) if isinstance(ptxas, str | os.PathLike) else Version.from_any(ptxas)


def is_version(text: str) -> bool:
    return all(map(is_number, text.split(".")))


def versions_up_to(newest: Version, first_major: int) -> list[Version]:
    """Every MAJOR.MINOR that may have come before `newest`, and its own."""
    major, minor = newest.parts[:2]
    earlier = [f"{old}.{n}" for old in range(first_major, major) for n in range(10)]
    return [Version(text) for text in (*earlier, *(f"{major}.{n}" for n in range(minor + 1)))]
