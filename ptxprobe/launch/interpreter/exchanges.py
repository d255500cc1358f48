"""Bring together the lanes that a warp-wide instruction names, wherever each of them stands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter.actions import Exchange
from ptxprobe.launch.interpreter.datatypes import WARP, Array, bits_of, run_starts
from ptxprobe.launch.interpreter.threads import Threads


class Party(NamedTuple):
    """Lanes that have met. Each array has an element for each of them."""

    threads: Threads
    rows: Array
    """The lane's warp, counted among those that are here."""
    seats: Array
    """The lane's number in its warp."""
    members: Array
    """The mask of those that it has met, itself included."""

    def by_warp(self, values: Array) -> Array:
        """A row of 32 for each warp, with zero for the lanes that are not here."""
        table = np.zeros((self.rows[-1] + 1, WARP), values.dtype)
        table[self.rows, self.seats] = values
        return table

    def ballot(self, flags: Array) -> Array:
        mask: Array = bits_of(self.by_warp(flags))[self.rows] & self.members
        return mask


def exchange(parts: Sequence[tuple[Exchange, Threads]]) -> list[Array]:
    """Run the exchange for each set of lanes that is complete. Gives which did, for each part."""
    wave, frame = parts[0][1].wave, parts[0][1].frame
    lanes = np.concatenate([threads.lanes for _, threads in parts])
    order = np.argsort(lanes, kind="stable")
    masks = np.concatenate([_masks(*part) for part in parts])[order]
    party = _party(Threads(wave, frame, lanes[order]), masks)
    if (masks == masks[0]).all():
        agreeing = bits_of(party.by_warp(np.ones(len(lanes), bool)))[party.rows]
    else:
        agreeing = bits_of(party.by_warp(masks)[party.rows] == masks[:, None])
    members = masks & bits_of(wave.is_live)[party.threads.lanes // WARP]
    is_complete = (members & ~agreeing) == 0
    if complete := party.threads.where(is_complete):
        chosen = order[is_complete]
        inputs = zip(
            *([read(threads) for read in each.inputs] for each, threads in parts), strict=True
        )
        values = [np.concatenate(each)[chosen] for each in inputs]
        results = parts[0][0].compute(_party(complete, members[is_complete]), *values)
        wave.clocks.met[complete.at] = wave.clocks.now
    row_of = np.full(len(lanes), -1)
    row_of[order[is_complete]] = np.arange(np.count_nonzero(is_complete))
    done = []
    for action, threads in parts:
        rows, row_of = row_of[: threads.size], row_of[threads.size :]
        done.append(rows >= 0)
        if finished := threads.where(done[-1]):
            for write, result in zip(action.outputs, results, strict=True):
                write(finished, result[rows[done[-1]]])
    return done


def _party(threads: Threads, members: Array) -> Party:
    warps, seats = np.divmod(threads.lanes, WARP)
    return Party(threads, run_starts(warps).cumsum() - 1, seats, members)


def active_mask(threads: Threads) -> Array:
    """For each thread, the lanes of its warp that are among `threads`."""
    everyone = _party(threads, np.full(threads.size, 0xFFFFFFFF, np.uint32))
    return everyone.ballot(np.ones(threads.size, bool))


def _masks(action: Exchange, threads: Threads) -> Array:
    if action.members is None:
        return active_mask(threads)
    masks = action.members(threads)
    threads.forbid(masks >> threads.lanes % WARP & 1 == 0, "is not in the mask that it gives")
    return masks
