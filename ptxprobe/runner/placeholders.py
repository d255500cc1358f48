"""Characters that stand for paths and for our own commands while lit expands and parses a line.

So a path stays one word whatever it holds, a tool need not be recognised again from a string, and
a line expands alike for every test and toolkit.
"""

from __future__ import annotations

import glob
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence

from ptxprobe.runner.syntax import Glob, Stage
from ptxprobe.tools.registry import COMMANDS

Lookup = Callable[[str], str]
"""Gives the text for a name such as `%s`."""

_FIRST = 0x10F000  # Unicode keeps this block for private use.
_PLACEHOLDER = re.compile("[\U0010f000-\U0010ffff]")
_ESCAPED = re.compile(r"\\.")
_VERSION_ENDING = re.compile(r"(?<=[a-zA-Z+])(-?[0-9]+(\.[0-9]+)*)?(\.exe)?$", re.IGNORECASE)

_by_name: dict[str, str] = {}
_names: dict[str, str] = {}


def placeholder(name: str) -> str:
    """The character that stands for the substitution `name`."""
    if name not in _by_name:
        _by_name[name] = chr(_FIRST + len(_by_name))
        _names[_by_name[name]] = name
    return _by_name[name]


def command_word(word: str) -> str:
    """The command, such as `%ptxas-auto`, that all of `word` stands for; otherwise nothing."""
    name = _names.get(word, "")
    return name if name in COMMANDS else ""


def commands_in(text: str) -> list[str]:
    """Each of our commands that `text` has a placeholder for."""
    return list(filter(None, map(command_word, _PLACEHOLDER.findall(text))))


def has_placeholder(text: str) -> bool:
    return not text.isascii() and bool(_PLACEHOLDER.search(text))


def fill(word: str, lookup: Lookup) -> str:
    """`word`, with the text of each placeholder in its place."""
    if word.isascii():
        return str(word)
    return _PLACEHOLDER.sub(lambda found: _text_of(found[0], lookup), word)


def fill_words(words: Iterable[str], lookup: Lookup, cwd: str) -> Iterator[str]:
    """Fill `words`, and replace each pattern by the files that it matches."""
    for word in words:
        matches = []
        if isinstance(word, Glob):
            pattern = fill(word, lambda name: glob.escape(lookup(name)))
            matches = sorted(glob.glob(os.path.join(glob.escape(cwd), pattern)))
        yield from matches or [fill(word, lookup)]


def fill_for_a_shell(text: str, words_for: Callable[[str], Sequence[str]]) -> str:
    """Fill a whole line, with each placeholder's words quoted to suit the quotes around them."""
    filled, quote, start = "", "", 0
    for found in _PLACEHOLDER.finditer(text):
        before, start = text[start : found.start()], found.end()
        for char in _ESCAPED.sub("", before):
            if char in "'\"" and quote in ("", char):
                quote = "" if quote else char
        words = words_for(_names[found[0]]) if found[0] in _names else [found[0]]
        quoted = shlex.join(words)
        filled += before + (quoted if quoted == " ".join(words) else f"{quote}{quoted}{quote}")
    return filled + text[start:]


def as_written(stage: Stage) -> str:
    """A stage as the test spells it, with nothing that depends on the machine or the toolkit."""
    redirections = (
        operator + target if operator.endswith("&") else f"{operator} {_portable(target)}"
        for operator, target in stage.redirections
    )
    return " ".join((*map(_portable, stage.words), *redirections))


def _portable(word: str) -> str:
    """`word`, with a path that a suite's config put in cut to its name, less any version."""
    if " " in word:
        return " ".join(map(_portable, word.split()))
    option, equals, value = word.rpartition("=")
    if os.path.isabs(value) and not value.startswith("/dev/"):
        value = _VERSION_ENDING.sub("", os.path.basename(value))
    return fill(option + equals + value, str)


def _text_of(character: str, lookup: Lookup) -> str:
    return lookup(_names[character]) if character in _names else character
