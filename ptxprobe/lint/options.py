"""The options of ptxas that only some releases take."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ptxprobe import atlas
from ptxprobe.lint import toolkit_sets
from ptxprobe.values.report import OPTION_PREFIX
from ptxprobe.values.version import Version

# These were taken before `--help` listed them, and the atlas knows only what is listed.
UNLISTED_SINCE = {
    "Ofast-compile=0": "12.5",
    "Ofast-compile=max": "12.5",
    "apply-controls": "12.5",
    "sanitize": "12.9",
    "jobserver": "13.0",
    "enable-func-clone-sc": "13.2",
}


class UncommonOption(NamedTuple):
    """An option that some release refuses."""

    name: str
    """Its long name, without dashes."""
    unlisted_since: Version | None = None
    """The first release that takes it, if that is earlier than the first that lists it."""


def uncommon_options(given: Mapping[str, Sequence[str]]) -> tuple[UncommonOption, ...]:
    """Those of the options `given`, each with its values, that some release refuses."""
    known = long_names()
    return tuple(_option(known[name], given[name][-1]) for name in given if name in known)


def _option(name: str, value: str) -> UncommonOption:
    since = UNLISTED_SINCE.get(name) or UNLISTED_SINCE.get(f"{name}={value}")
    return UncommonOption(name, Version(since) if since else None)


@cache
def long_names() -> dict[str, str]:
    """Either name of each option that some release does not list -> its long name."""
    return {
        name: long
        for long, short in atlas.options().items()
        if toolkit_sets.having(OPTION_PREFIX + long) != toolkit_sets.every()
        for name in (long, short)
    }
