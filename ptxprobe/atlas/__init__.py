"""The probe's own output for the newest patch of every public release.

It serves hints, `lint` and the vocabulary of feature names, and never answers for a binary at
hand. `python -m ptxprobe.atlas` regenerates it.
"""

from __future__ import annotations

import json
from functools import cache

from ptxprobe import storage
from ptxprobe.atlas import layout
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

FILE = storage.PACKAGE / "atlas" / "atlas.json"


@cache
def toolkits(*, families: bool = True) -> tuple[Report, ...]:
    """A full report for each release, oldest first. Leaving out `families` saves time."""
    return layout.unpack(_tables() if families else {**_tables(), "families": []})


@cache
def releases() -> tuple[Version, ...]:
    return tuple(Version(row["toolkit"]).release for row in _tables()["toolkits"])


@cache
def targets() -> tuple[Target, ...]:
    """Every name that some toolkit takes as `-arch` or as `.target`, in order."""
    return tuple(dict.fromkeys(Target(row["target"]) for row in _tables()["targets"]))


@cache
def isas() -> tuple[Isa, ...]:
    return tuple(Isa(row["isa"]) for row in _tables()["isas"])


@cache
def options() -> dict[str, str]:
    """Every long option that some toolkit has -> its short form, both without their dashes."""
    return {row["option"]: row["short"] for row in _tables()["options"]}


def releases_with_bug(name: str) -> list[str]:
    """The releases that have the bug `name`, oldest first; none if the atlas predates it."""
    rows = (row for row in _tables()["bugs"] if row["bug"] == name)
    return [release for row in rows for release in layout.members(row["releases"], releases())]


def first_release_without(name: str, affected: Version | None = None) -> Version | None:
    """The first release that lacks the bug `name`, after `affected` or the last that has it."""
    if not (having := releases_with_bug(name)):
        return None
    last = affected.release if affected else Version(having[-1])
    return next((each for each in releases() if each > last and each not in having), None)


@cache
def _tables() -> layout.Tables:
    tables: layout.Tables = json.loads(FILE.read_bytes())
    return tables
