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
    """Oldest first, with every tier filled in. The families take most of the time to unpack."""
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
def _tables() -> layout.Tables:
    tables: layout.Tables = json.loads(FILE.read_bytes())
    return tables
