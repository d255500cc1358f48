"""POSIX extended regular expressions, as LLVM reads them, in Python's syntax.

The package hands them to Python almost as they are, where `\\d` and `.*?` mean other things.
"""

from __future__ import annotations

import functools
import re

from ptxprobe.errors import BadInput, Unsupported

# Matches nothing. The package miscounts a group that directly follows another's parenthesis, and
# lets a back-reference run into a digit.
SEPARATOR = ".{0}"

# Also matches nothing. It follows each part that is in no choice or repetition, and whose length
# can vary.
BOUNDARY = r"\w{0}"

_MOST_REPEATS = 255
_LONGEST_UNROLLED = 10_000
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
    """A POSIX regex in Python's syntax.

    The only `(`, `|`, `^` and `$` in the result are groups, choices, anchors and `[^`.
    """
    # For each group that is open, its alternatives so far, and for each of those its parts.
    groups: list[list[list[str]]] = [[[]]]
    previous = "("
    for token in _TOKEN.finditer(regex):
        text, piece = token[0], ""
        if token["repeat"]:
            if previous in ("(", "|", "^", "$", "repeat"):
                raise _invalid(regex, f"{text} has nothing to repeat")
            piece = _repeated(groups[-1][-1].pop(), text, regex)
        elif text in ("|", ")") and previous in ("(", "|") and previous + text != "()":
            raise _invalid(regex, "an alternative is empty")
        elif text in ("[", "\\") or (text == ")" and len(groups) == 1):
            raise _invalid(regex, f"{text} is unmatched")
        elif text == "(":
            groups.append([[]])
        elif text == "|":
            groups[-1].append([])
        elif text == ")":
            piece = _group(groups.pop())
        elif token["set"]:
            piece = _set(text, regex)
        elif token["escaped"]:
            piece = _escaped(token["escaped"], regex)
        else:
            piece = text if text in "^$." else _one(text)
        groups[-1][-1] += [piece] if piece else []
        previous = "repeat" if token["repeat"] else text
    if len(groups) > 1:
        raise _invalid(regex, "( is unmatched")
    if previous in ("(", "|"):
        raise _invalid(regex, "an alternative is empty")
    return _group(groups[0]) if len(groups[0]) > 1 else "".join(groups[0][0])


def _group(alternatives: list[list[str]]) -> str:
    inner = "|".join(map("".join, alternatives))
    if len(alternatives) == 1:
        return f"{SEPARATOR}({inner})"
    return f"{SEPARATOR}({inner.replace(BOUNDARY, '')}){BOUNDARY}"


def _one(char: str) -> str:
    return char if char.isascii() and char.isalnum() else f"\\x{ord(char):02x}"


def _escaped(char: str, regex: str) -> str:
    if char in "123456789":
        raise Unsupported(f"'{regex}' has a back-reference; use [[NAME:...]] and [[NAME]]")
    return _one(char)


def _repeated(part: str, text: str, regex: str) -> str:
    whole = part.replace(BOUNDARY, "")
    if text[0] == "{":
        bound = _BOUND.fullmatch(text)
        if not bound or not int(bound[1]) <= int(bound[2] or _MOST_REPEATS) <= _MOST_REPEATS:
            raise _invalid(regex, f"{text} is not a count up to {_MOST_REPEATS}")
        least, most = int(bound[1]), int(bound[2] or bound[1])
        # LLVM writes a counted group out, so that each copy is a part of its own.
        if least and whole.endswith(")") and most * len(part) < _LONGEST_UNROLLED:
            if text.endswith(",}"):
                return f"{part * (least - 1)}{whole}+{BOUNDARY}"
            return part * (least - 1) + f"{whole}?{BOUNDARY}" * (most - least) + part
    return f"{whole}{text}{BOUNDARY}"


def _set(text: str, regex: str) -> str:
    is_negated = text.startswith("[^")
    body = text[1 + is_negated : -1]
    members = []
    if "[." in body or "[=" in body or text.startswith(("[[:<", "[[:>")):
        raise Unsupported(f"'{regex}' needs LLVM's FileCheck; choose one with --filecheck")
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
