"""Tell a feature that is false from one that is misspelt.

A name is known when some toolkit, past or future, could define it.
"""

from __future__ import annotations

import difflib
import enum
import itertools
import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache

from ptxprobe import atlas
from ptxprobe.bugs.catalogue import bug_names
from ptxprobe.errors import UnknownFeature
from ptxprobe.tools.ptxas.families.catalogue import catalogue
from ptxprobe.tools.registry import COMPANIONS, TOOLS
from ptxprobe.values.report import FIRST_GE_MAJOR, OPTION_PREFIX
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version, versions_up_to

_PTXAS_NAMES = (
    "ptxas",
    "ptxas-{release}",
    "ptxas-ge-{since}",
    "ptxas-{sm}",
    "ptxas-isa-{isa}",
    "ptxas-ptr32",
    "ptxas-ptr32-{sm}",
    "ptxas-has-{family}",
    "ptxas-has-{family}-{sm}",
    "ptxas-option-{option}",
    "ptxas-bug-{bug}",
)
_NUMBER = "(?:0|[1-9][0-9]{0,3})"
_DOTTED = rf"{_NUMBER}\.{_NUMBER}"
_SHAPES = {
    "release": _DOTTED,
    "since": _DOTTED,
    "isa": _DOTTED,
    "sm": f"sm_{_NUMBER}[a-z]?",
    "family": "[a-z0-9-]+",
    "option": "[A-Za-z0-9_-]+",
    "bug": "[a-z0-9-]+",
    "n": _NUMBER,
}
_NEWEST_SUGGESTED_N = 40


class Standing(enum.IntEnum):
    KNOWN = 0
    NEWER = 1
    """Well formed, with an SM, ISA or release past the newest in the atlas."""
    UNKNOWN = 2


def stem(name: str) -> str:
    """The tool that a name speaks of: `ptxas` for `ptxas-sm_80`, and for `PTXAS_sm80` too."""
    return next((tool for tool in ("ptxas", *COMPANIONS) if name.lower().startswith(tool)), "")


@lru_cache(maxsize=8192)
def standing(name: str) -> Standing:
    matches = (pattern.fullmatch(name) for pattern in _compiled(stem(name)))
    standings = [
        max((_standing_of(*part) for part in match.groupdict().items()), default=Standing.KNOWN)
        for match in matches
        if match
    ]
    return min(standings, default=Standing.UNKNOWN)


def nearest(name: str, also: Collection[str] = ()) -> str | None:
    """The known name that `name` was most likely meant to be."""
    long_forms = {OPTION_PREFIX + short: long for long, short in atlas.options().items()}
    if name in long_forms:
        return OPTION_PREFIX + long_forms[name]
    # Most slips are in the punctuation, the case or a missing stem; try those before guessing.
    bare, known = _letters_and_digits(name), {}
    for each in itertools.chain(also, _spellings(name)):
        known[_letters_and_digits(each)] = each
        if bare in known:
            break
    same = (known[attempt] for attempt in _respellings(name) if attempt in known)
    return next(same, None) or next(iter(difflib.get_close_matches(name, known.values(), 1)), None)


def is_respelling(name: str, known: str) -> bool:
    """Whether `nearest` found `known` for `name` without having to guess."""
    return _letters_and_digits(known) in _respellings(name)


def check_known(name: str, defined: Collection[str] = ()) -> None:
    """Raises UnknownFeature unless `name` is in `defined` or could be true somewhere."""
    if name in defined or name in ("true", "false") or standing(name) < Standing.UNKNOWN:
        return
    guess = nearest(name, defined)
    advice = f"did you mean {guess}?" if guess else "`ptxprobe --format features` lists some"
    raise UnknownFeature(f"unknown feature {name}; {advice}")


def _templates(tool: str) -> tuple[str, ...]:
    if tool == "ptxas":
        return _PTXAS_NAMES
    return TOOLS[tool].features if tool else ()


@cache
def _compiled(tool: str) -> list[re.Pattern[str]]:
    groups = {kind: f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items()}
    return [re.compile(name.replace(".", r"\.").format_map(groups)) for name in _templates(tool)]


@cache
def _values(kind: str) -> tuple[str, ...]:
    """What may stand for `{kind}`, oldest first."""
    if kind == "family":
        return tuple(catalogue())
    if kind == "option":
        return tuple(atlas.options())
    if kind == "bug":
        return bug_names()
    if kind == "n":
        return tuple(map(str, range(_NEWEST_SUGGESTED_N)))
    if kind == "sm":
        return atlas.targets()
    if kind == "isa":
        return atlas.isas()
    if kind == "since":
        return tuple(versions_up_to(atlas.releases()[-1], FIRST_GE_MAJOR))
    return atlas.releases()


def _standing_of(kind: str, value: str) -> Standing:
    known = _values(kind)
    if kind == "n" or value in known:
        return Standing.KNOWN
    if kind in ("family", "option", "bug"):
        return Standing.UNKNOWN
    if kind == "sm":
        # The newest family can still grow, as sm_120 did with sm_121.
        sm, numbers = Target(value), {Target(name).number for name in known}
        is_new = sm.number not in numbers and sm.number // 10 >= max(numbers) // 10
        return Standing.NEWER if is_new and sm.suffix in "af" else Standing.UNKNOWN
    if kind == "release" and Version(value) < known[0]:
        return Standing.KNOWN  # The atlas starts where NVIDIA's wheels do.
    return Standing.NEWER if Version(value) > known[-1] else Standing.UNKNOWN


def _spellings(name: str) -> Iterator[str]:
    """The known names to compare `name` with. A family is paired only with SMs like its own."""
    digits = re.findall(r"sm_?([0-9]+)", name.lower())
    for tool in [stem(name)] if stem(name) else ("ptxas", *COMPANIONS):
        for template in _templates(tool):
            names = [template]
            for kind in re.findall(r"{(\w+)}", template):
                values = _values(kind)
                if kind == "sm" and "{family}" in template:
                    values = tuple(sm for sm in values if str(Target(sm).number) in digits)
                names = [text.replace(f"{{{kind}}}", value) for text in names for value in values]
            yield from names


def _respellings(name: str) -> tuple[str, ...]:
    bare = _letters_and_digits(name)
    inserted = (bare.replace("ptxas", f"ptxas{word}") for word in ("has", "sm", "isa"))
    renamed = (bare.replace("ptxasptx", "ptxasisa"), re.sub(r"^ptxasge[0-9]+$", r"\g<0>0", bare))
    return bare, f"ptxas{bare}", f"ptxashas{bare}", *inserted, *renamed


def _letters_and_digits(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
