"""GPU targets, and which `.target` goes to which `-arch`."""

from __future__ import annotations

from collections.abc import Collection

from ptxprobe.values.ordered import BadName, NumberedName, dotted, is_number

TargetLike = str | int | float | tuple[int, int]

# CUDA 13.0 renamed Thor. ptxas still takes the old name as a `.target`.
RENAMED = {101: 110}


class Target(NumberedName):
    """`sm_90`, `sm_90a` or `sm_100f`. The order is for listing; `goes_to` says what fits what."""

    __slots__ = ()

    def __new__(cls, text: str) -> Target:
        if not (isinstance(text, str) and is_target(text)):
            raise BadName(f"{text!r} is not a target such as sm_90 or sm_90a")
        return super().__new__(cls, text)

    @classmethod
    def from_any(cls, value: object) -> Target:
        """From `sm_90a`, `compute_90`, `90a`, 90, or a compute capability: `9.0` or `(9, 0)`."""
        text = dotted(value).lower().removeprefix("sm_").removeprefix("compute_").removeprefix("sm")
        major, dot, minor = text.partition(".")
        name = f"sm_{major}{minor}"
        has_one_digit = len(minor.rstrip("af")) == 1
        if not is_target(name) or (dot and not has_one_digit) or cls.sort_key(name)[0] < 10:
            raise BadName(f"{value!r} is not an SM such as sm_90, sm_90a, 90 or 9.0")
        return cls(name)

    @staticmethod
    def sort_key(text: str) -> tuple[int, ...]:
        if text[-1].isdigit():
            return int(text[3:]), 0
        return int(text[3:-1]), ord(text[-1])

    @property
    def number(self) -> int:
        return self.sort_key(self)[0]

    @property
    def suffix(self) -> str:
        """Empty for a portable target, `a` for one chip only, `f` for one family."""
        return "" if self[-1].isdigit() else self[-1]

    @property
    def current_name(self) -> Target:
        return Target(f"sm_{RENAMED.get(self.number, self.number)}{self.suffix}")


def is_target(text: str) -> bool:
    digits = text[3:-1] if "a" <= text[-1:] <= "z" else text[3:]
    return text.startswith("sm_") and is_number(digits)


def goes_to(target: Target, arch: Target) -> bool:
    """Whether ptxas assembles `.target target` for `-arch=arch`, given that it knows both."""
    if not target.suffix:
        return arch.number >= target.number
    target, arch = target.current_name, arch.current_name
    if target.suffix == "f":
        return arch.number // 10 == target.number // 10 and arch.number >= target.number
    return arch == target


def nearest_arch(target: Target, arches: Collection[Target]) -> Target | None:
    """The `-arch` to assemble `target` for: itself, its new name, or the lowest that takes it."""
    if target in arches:
        return target
    if target.current_name in arches:
        return target.current_name
    return min((arch for arch in arches if goes_to(target, arch)), default=None)
