"""Turn what nvdisasm prints into listings: one instruction or label on each line. Pure.

A listing leaves out what changes when unrelated code does: addresses, the padding after a
function, `.reuse` hints, and the module-wide numbers of labels.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

Listing = tuple[str, ...]

_SECTION = re.compile(r"^\s*\.section\s+([^\s,]+),.*", re.MULTILINE)
_LINE = re.compile(r"^(?:[ \t]*/\*([0-9a-f]{4,})\*/(.*)|(\S+):[ \t]*)$", re.MULTILINE)
_LABEL = re.compile(r"\.L_\w+")
_QUOTED_LABEL = re.compile(r"`\((\.L_\w+)\)")
_TABLE_OFFSET = re.compile(r"(BRXU? \S+) -0x[0-9a-f]+")
_INSTRUCTION_SIZE = 16
_CODE = ".text."
_INDENT = "    "
_PADDING = f"{_INDENT}NOP ;"


def listings_of_cubin(printed: str) -> dict[str, Listing]:
    """The listing of each kernel and separate function, by name, from `nvdisasm --print-code`."""
    _, *parts = _SECTION.split(printed)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    return {
        section.removeprefix(_CODE): _listing(section, text)
        for section, text in sorted(sections.items())
        if section.startswith(_CODE)
    }


def listings_of_pieces(printed: str, sizes: Sequence[int]) -> list[Listing]:
    """Split what `nvdisasm --binary` made of pieces of code that were laid end to end.

    Raw code has no labels or symbols, so a branch shows its target's offset in the whole.
    """
    ends = list(accumulate(sizes))
    pieces: list[list[str]] = [[] for _ in sizes]
    for address, text, _ in _LINE.findall(printed):
        if address:
            pieces[bisect_right(ends, int(address, 16))].append(_instruction(text))
    return [tuple(_unpadded(lines)) for lines in pieces]


def as_text(listings: Mapping[str, Listing]) -> str:
    """Each listing under a `NAME:` line, with an empty line between two."""
    return "\n".join("\n".join((f"{name}:", *lines, "")) for name, lines in listings.items())


def instructions_in(listing: Listing) -> list[str]:
    return [line.lstrip() for line in listing if line.startswith(_INDENT)]


def _listing(section: str, text: str) -> Listing:
    own_labels = (section, section.removeprefix(_CODE))
    lines: list[str] = []
    for address, instruction, label in _LINE.findall(_QUOTED_LABEL.sub(r"\1", text)):
        if "CALL.REL" in instruction:
            _hide_return_address(lines, int(address, 16) + _INSTRUCTION_SIZE)
        if label not in own_labels:
            lines.append(f"{label}:" if label else _instruction(instruction))
    return _relabelled(_unpadded(lines))


def _hide_return_address(lines: list[str], address: int) -> None:
    """Mask each call's return address, a plain number that a MOV in the same block sets."""
    ending = f", {address:#x} ;"
    for at in reversed(range(len(lines))):
        if lines[at].endswith(":") or "CALL" in lines[at]:
            return
        if lines[at].endswith(ending) and "MOV" in lines[at]:
            lines[at] = f"{lines[at].removesuffix(ending)}, .return ;"
            return


def _instruction(text: str) -> str:
    spaced = " ".join(text.replace(".reuse", "").replace(";", " ;").split())
    return _INDENT + (_TABLE_OFFSET.sub(r"\1", spaced) if "BRX" in spaced else spaced)


def _unpadded(lines: list[str]) -> list[str]:
    """The lines without the branch to itself and the NOPs that fill the last block."""
    while lines and (lines[-1] == _PADDING or lines[-1].endswith(":")):
        lines.pop()
    if len(lines) > 1 and lines[-1] == f"{_INDENT}BRA {lines[-2].removesuffix(':')} ;":
        lines.pop()
    return lines


def _relabelled(lines: list[str]) -> Listing:
    """Number the labels in order from 0, and drop those that no instruction names."""
    named = set(_LABEL.findall("\n".join(line for line in lines if line.startswith(_INDENT))))
    kept = [line for line in lines if not line.startswith(".L_") or line[:-1] in named]
    defined = (line[:-1] for line in kept if line.startswith(".L_"))
    numbers = {label: f".L{number}" for number, label in enumerate(defined)}
    return tuple(
        _LABEL.sub(lambda label: numbers.get(label[0], label[0]), "\n".join(kept)).splitlines()
    )
