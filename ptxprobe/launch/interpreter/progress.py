"""Tell when a wave's loops can never end."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np

from ptxprobe.launch.interpreter.stops import Hazard, NotModelled
from ptxprobe.launch.interpreter.threads import Frame, Threads
from ptxprobe.launch.interpreter.wave import Wave

Position = tuple[Threads, int]

POLL_LIMIT = 2_000
"""Rounds of failed polls of an mbarrier, with nothing else changing, after which it is stuck."""


class Progress:
    """A loop is endless once all that can steer it is as it was in an earlier round."""

    def __init__(self, wave: Wave) -> None:
        self._wave = wave
        self._changes = -1
        self._idle_polls = 0
        self._seen: set[bytes] = set()

    def require(self, looping: Sequence[Position], blocked: Sequence[Position]) -> None:
        """Call it between rounds, with where all threads stand."""
        wave, places = self._wave, [*looping, *blocked]
        is_idle, self._changes = self._changes == wave.changes, wave.changes
        polls, wave.failed_polls = wave.failed_polls, []
        has_polled = np.zeros(wave.size, bool)
        for poll in polls:
            has_polled[poll.lanes] = True
        are_all_polling = all(has_polled[threads.at].any() for threads, _ in looping)
        self._idle_polls = self._idle_polls + 1 if is_idle and are_all_polling else 0
        frames = {id(f.registers): f for threads, _ in places for f in _calls(threads.frame)}
        reads_memory = any(frame.routine.steering.reads_memory for frame in frames.values())
        if reads_memory and not is_idle:
            self._seen.clear()
            return
        state = _digest(places, list(frames.values()))
        if state not in self._seen and self._idle_polls < POLL_LIMIT:
            self._seen.add(state)
            return
        if are_all_polling:
            wave.instruction, lanes, waits_for = polls[0]
            raise Hazard(f"waits for ever for {waits_for}", int(lanes[0]))
        threads, pc = looping[0]
        wave.instruction = threads.frame.routine.code[pc]
        if reads_memory and wave.grid.clusters_left:
            cause = "may wait for a later block, and the interpreter cannot hold them all at once"
            raise NotModelled(cause, int(threads.lanes[0]))
        raise Hazard("is in an endless loop", int(threads.lanes[0]))


def _calls(frame: Frame | None) -> Iterator[Frame]:
    while frame:
        yield frame
        frame = frame.caller


def _digest(places: Sequence[Position], frames: Sequence[Frame]) -> bytes:
    digest = hashlib.sha256()
    for threads, pc in places:
        digest.update(repr((threads.frame.path, pc)).encode() + threads.lanes.tobytes())
    for frame in frames:
        steering = frame.routine.steering.registers
        for register, values in frame.registers.items():
            if register.name in steering:
                digest.update(values.data)
    return digest.digest()
