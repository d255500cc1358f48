"""What a module that ptxas accepted made use of, for the coverage report."""

from __future__ import annotations

from typing import NamedTuple


class Sent(NamedTuple):
    """One module that a test sent through ptxas."""

    arch: str
    """The SM that it was assembled for."""
    isa: str
    """Its `.version`."""
    families: frozenset[str] = frozenset()
    """The instruction families that it uses."""
