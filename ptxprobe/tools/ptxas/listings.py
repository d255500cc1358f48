"""Read what ptxas prints about itself."""

from __future__ import annotations

import re

from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

_INFORMATION = re.compile(r"--?(h|V|help|version|list-.*|(arch|version)-ls)")
_QUOTED = re.compile(r"'[^'\n]*'")  # The user's own names, which may say anything.
_BREAKDOWN = re.compile(
    r"\b(?:error|fatal) *: .*(?:internal (?:compiler )?error|memory allocation|out of memory)",
    re.IGNORECASE,
)


def broke_down(diagnostics: str) -> bool:
    """Whether the messages report a failure of ptxas itself, which its exit status hides."""
    return bool(_BREAKDOWN.search(_QUOTED.sub("", diagnostics)))


def asks_for_information(argument: str) -> bool:
    """Whether `argument` is an option like `--version`, with which ptxas reads no module."""
    return bool(_INFORMATION.fullmatch(argument))


def version_in(banner: str) -> Version | None:
    found = re.search(r"\bV([0-9]{1,4}\.[0-9]{1,4}\.[0-9]{1,6})\b", banner)
    return Version(found[1]) if found else None


def targets_in_help(text: str) -> tuple[set[Target], Target | None]:
    """The quoted values of `--gpu-name`, and its default. Other options mention dropped SMs."""
    option = re.search(r"^--gpu-name\b.*?(?=^--|\Z)", text, re.MULTILINE | re.DOTALL)
    allowed, _, default = (option[0] if option else "").partition("Default value")
    quoted = re.compile(r"'(sm_[0-9]{1,4}[a-z]?)'")
    defaults = quoted.findall(default)
    return set(map(Target, quoted.findall(allowed))), Target(defaults[0]) if defaults else None


def options_in_help(text: str) -> dict[str, str]:
    """Each long option -> its short form, or the empty string; both without their dashes."""
    headings = re.findall(r"^--([A-Za-z0-9][\w-]*)(?:.*?\(-([\w-]+)\))?", text, re.MULTILINE)
    return dict(sorted(headings))


def targets_in_listing(text: str) -> set[Target]:
    """The SMs in a listing, which may be bare numbers or names such as `compute_90`."""
    words = (re.fullmatch(r"(?:sm_|compute_)?([0-9]{2,4}[a-z]?),?", word) for word in text.split())
    return {Target(f"sm_{word[1]}") for word in words if word}


def isas_in_listing(text: str) -> set[Isa]:
    return {Isa(word) for word in text.split() if re.fullmatch(r"[0-9]{1,2}\.[0-9]{1,2}", word)}


def newest_isa_in(complaint: str) -> Isa | None:
    """The newest ISA, as named in the error about a `.version` that is too new."""
    found = re.search(r"current version is '([0-9]{1,2}\.[0-9]{1,2})'", complaint)
    return Isa(found[1]) if found else None
