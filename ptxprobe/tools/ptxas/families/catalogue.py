"""The instruction families, read from families.toml."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FILE = Path(__file__).with_name("families.toml")


@dataclass(frozen=True)
class Family:
    """One instruction family and its sample. families.toml says what each field holds."""

    description: str
    body: str = ""
    top: str = ""
    attributes: str = ""
    last_isa: str = ""


@cache
def catalogue() -> Mapping[str, Family]:
    """Every family by name, related ones together."""
    import tomllib  # Not at the top: a probe that is answered from the cache needs only digest().

    return {
        name: Family(**entry) for name, entry in tomllib.loads(_FILE.read_text("utf-8")).items()
    }


def digest() -> str:
    """A hash of the catalogue, for cache keys."""
    return hashlib.sha256(_FILE.read_bytes()).hexdigest()
