"""POSIX extended regular expressions, as LLVM reads them, in Python's syntax.

The package hands them to Python almost as they are, where `\\d` and `.*?` mean other things.
"""

from __future__ import annotations

import functools
import re

from ptxprobe.errors import BadInput

# Matches nothing. The package miscounts a group that directly follows another's parenthesis, and
# lets a back-reference run into a digit.
SEPARATOR = ".{0}"

_MOST_REPEATS = 255
_TOKEN = re.compile(
    r"""(?P<set>\[\^?+\]?+(?:\[:\w*:\]|[^]])*+\])
      | (?P<repeat>[*+?]|\{[0-9][^}]*\}?)
      | \\(?P<escaped>.)
      | .""",
    re.VERBOSE | re.DOTALL,
)
_MEMBER = re.compile(r"\[:(\w*):\]|(.)(?:-(.))?", re.DOTALL)
_BOUND = re.compile(r"\{([0-9]{1,3})(?:,([0-9]{1,3})?)?\}")
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x01-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


@functools.lru_cache(maxsize=1024)
def translated(regex: str) -> str:
    """The only `(`, `|`, `^` and `$` in the result are groups, choices, anchors and `[^`."""
    groups, previous = [[""]], "("  # The alternatives so far of each group that is open.
    for token in _TOKEN.finditer(regex):
        text, piece = token[0], ""
        if token["repeat"]:
            if previous in ("(", "|", "^", "$", "repeat"):
                raise _invalid(regex, f"{text} has nothing to repeat")
            piece = _repeat(text, regex)
        elif text in ("|", ")") and previous in ("(", "|") and previous + text != "()":
            raise _invalid(regex, "an alternative is empty")
        elif text in ("[", "\\") or (text == ")" and len(groups) == 1):
            raise _invalid(regex, f"{text} is unmatched")
        elif text == "(":
            groups.append([""])
        elif text == "|":
            groups[-1].append("")
        elif text == ")":
            piece = f"{SEPARATOR}({_choice(groups.pop())})"
        elif token["set"]:
            piece = _set(text, regex)
        elif token["escaped"]:
            piece = _escaped(token["escaped"], regex)
        else:
            piece = text if text in "^$." else _one(text)
        groups[-1][-1] += piece
        previous = "repeat" if token["repeat"] else text
    if len(groups) > 1:
        raise _invalid(regex, "( is unmatched")
    if previous in ("(", "|"):
        raise _invalid(regex, "an alternative is empty")
    return _choice(groups[0])


def _choice(alternatives: list[str]) -> str:
    """Python takes the first that fits, and POSIX the longest: `%r|%rd` has to capture `%rd`."""
    return "|".join(sorted(alternatives, key=len, reverse=True))


def _one(char: str) -> str:
    return char if char.isascii() and char.isalnum() else f"\\x{ord(char):02x}"


def _escaped(char: str, regex: str) -> str:
    if char in "123456789":
        raise BadInput(f"'{regex}' has a back-reference; use [[NAME:...]] and [[NAME]]")
    return _one(char)


def _repeat(text: str, regex: str) -> str:
    if text[0] == "{":
        bound = _BOUND.fullmatch(text)
        if not bound or not int(bound[1]) <= int(bound[2] or _MOST_REPEATS) <= _MOST_REPEATS:
            raise _invalid(regex, f"{text} is not a count up to {_MOST_REPEATS}")
    return text


def _set(text: str, regex: str) -> str:
    is_negated = text.startswith("[^")
    body = text[1 + is_negated : -1]
    members = []
    if "[." in body or "[=" in body or text.startswith(("[[:<", "[[:>")):
        raise BadInput(f"'{regex}' needs LLVM's FileCheck; choose one with --filecheck")
    for member in _MEMBER.finditer(body):
        name, low, high = member.groups()
        is_inside = member.start() > 0 and member.end() < len(body)
        if name in _CLASSES:
            members.append(_CLASSES[name])
        elif low is None or (high or low) < low or (low == "-" and is_inside):
            raise _invalid(regex, f"{member[0]} is neither a class nor a range")
        else:
            members.append(f"{_one(low)}-{_one(high)}" if high else _one(low))
    return ("[^\\n" if is_negated else "[") + "".join(members) + "]"


def _invalid(regex: str, cause: str) -> BadInput:
    return BadInput(f"invalid regex '{regex}': {cause}")
