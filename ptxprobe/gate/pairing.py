"""Choose which of a baseline's toolkits each toolkit of a run is compared with."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptxprobe.errors import BadInput
from ptxprobe.values.version import Version


class Pairing(NamedTuple):
    """How the toolkits of a run line up with those of its baseline."""

    pairs: tuple[tuple[Version, Version], ...] = ()
    """Each toolkit of the run, then the baseline's toolkit that it is compared with."""
    left_out: tuple[Version, ...] = ()
    """The baseline's toolkits that nothing is compared with."""

    def surprises(self) -> Iterator[str]:
        """A line for each toolkit that is not simply compared with itself."""
        yield from (f"{new} is compared with {old}" for new, old in self.pairs if new != old)
        yield from (f"{old} was not run" for old in self.left_out)

    def require_every_toolkit(self) -> None:
        """Raise BadInput if a toolkit of the baseline was left out."""
        if missing := " ".join(self.left_out):
            raise BadInput(
                f"the baseline has {missing}, for which results are missing.\n"
                f"Run those too (`ptxprobe install {missing}`), or save the baseline again."
            )


def pair_toolkits(versions: Sequence[Version], saved: Sequence[Version]) -> Pairing:
    """Pair each of a run's `versions` with one of the baseline's `saved` versions."""
    if not saved:
        raise BadInput("the baseline has no results; save it again")
    pairs = tuple((version, counterpart(version, saved)) for version in versions)
    used = {old for _, old in pairs}
    return Pairing(pairs, tuple(old for old in saved if old not in used))


def counterpart(version: Version, saved: Sequence[Version]) -> Version:
    """The saved toolkit to compare `version` with.

    That is the same build, else one of the same release, else the newest before it (the one that
    it is an upgrade from), else the oldest.
    """
    candidates = [old for old in saved if old.release == version.release] or saved
    return max((old for old in candidates if old <= version), default=min(candidates))
