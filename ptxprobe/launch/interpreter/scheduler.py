"""Run a wave to its end.

Threads that stand at the same instruction of the same call run as one. Of those that can run, the
ones of lowest rank go first (see `flow`). Threads in a loop that polls are set aside until the next
round, so that those which they wait for get their turn.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ptxprobe.launch.interpreter import stack
from ptxprobe.launch.interpreter.actions import Branch, Exchange, Wait
from ptxprobe.launch.interpreter.datatypes import Array
from ptxprobe.launch.interpreter.decoding import decode
from ptxprobe.launch.interpreter.exchanges import exchange
from ptxprobe.launch.interpreter.grid import STEP_COST
from ptxprobe.launch.interpreter.loading import LoadedModule
from ptxprobe.launch.interpreter.progress import Progress
from ptxprobe.launch.interpreter.routines import Routine
from ptxprobe.launch.interpreter.stops import Hazard
from ptxprobe.launch.interpreter.threads import Frame, Registers, Threads
from ptxprobe.launch.interpreter.wave import PATIENCE, Wave

Key = tuple[int, ...]

# In plain instructions.
_MEETING_COST = 15


class _Standing(NamedTuple):
    threads: Threads
    pc: int

    @property
    def key(self) -> Key:
        frame = self.threads.frame
        return (*frame.path, frame.routine.ranks.of[self.pc])

    @property
    def blocker(self) -> Wait | Exchange:
        decoded = self.threads.frame.routine.decoded[self.pc]
        assert decoded and isinstance(decoded.action, Wait | Exchange)
        return decoded.action


class Scheduler:
    def __init__(self, module: LoadedModule, kernel: Routine, wave: Wave) -> None:
        self._module, self._wave = module, wave
        self._ready: dict[Key, _Standing] = {}
        self._order: list[Key] = []
        self._next_round: dict[Key, _Standing] = {}
        self._blocked: dict[Key, _Standing] = {}
        self._progress = Progress(wave)
        self._frame = Frame(kernel, wave.part(Registers, kernel, 0))

    def run(self) -> None:
        wave = self._wave
        wave.instruction = self._frame.routine.code[0]
        everyone = Threads(wave, self._frame, np.flatnonzero(wave.is_live))
        stack.open_frame(everyone)
        self._advance(everyone, 0)
        while self._order or self._unblock() or self._begin_round():
            self._advance(*self._ready.pop(heapq.heappop(self._order)))
        if self._blocked:
            raise self._deadlock()
        for finish in wave.at_end:
            finish()

    def _advance(self, threads: Threads, pc: int) -> None:
        """Run the threads until they branch, wait, or come to where others may join them."""
        wave, grid, routine = self._wave, self._wave.grid, threads.frame.routine
        code, decoded, ranks = routine.code, routine.decoded, routine.ranks.of
        path, unit = threads.frame.path, threads.size + STEP_COST
        wave.instruction = code[pc]
        grid.check_limits()
        while True:
            wave.instruction = code[pc]
            if not (step := decoded[pc]):
                step = decoded[pc] = decode(self._module, routine, pc)
            action, condition, cost = step
            grid.work += cost * unit
            active: Threads | None = threads
            if condition:
                active = threads.where(is_active := condition(threads))
            if active is None:
                pass
            elif callable(action):
                action(active)
            else:
                here = _Standing(active, pc)
                if active is not threads and (others := threads.where(~is_active)):
                    self._send(here, others, pc + 1)
                return (
                    self._branch(here, action) if isinstance(action, Branch) else self._wait(here)
                )
            pc += 1
            is_first = not self._order or (*path, ranks[pc]) < self._order[0]
            if ranks[pc] <= ranks[pc - 1] or not is_first:
                return self._send(_Standing(threads, pc - 1), threads, pc)

    def _branch(self, here: _Standing, branch: Branch) -> None:
        for threads, pc in branch.go(here.threads):
            self._send(here, threads, pc)

    def _send(self, origin: _Standing, threads: Threads, pc: int) -> None:
        standing = _Standing(threads, pc)
        key = standing.key
        if key <= origin.key:
            key = (*key[:-1], threads.frame.routine.ranks.again.get(pc, key[-1]))
            self._wave.patience -= 1
            if self._wave.patience <= 0:
                self._wave.patience = PATIENCE
                return _join(self._next_round, key, standing)
        return self._make_ready(key, standing)

    def _make_ready(self, key: Key, standing: _Standing) -> None:
        if key not in self._ready:
            heapq.heappush(self._order, key)
        _join(self._ready, key, standing)

    def _wait(self, here: _Standing) -> None:
        if isinstance(blocker := here.blocker, Wait):
            blocker.arrive(here.threads)
        if here.key in self._blocked:
            _join(self._blocked, here.key, here)
            here = self._blocked.pop(here.key)
        self._try([here])

    def _try(self, waiting: list[_Standing]) -> None:
        """Let those go on that can. Several places are given only for one kind of exchange."""
        threads, pc = waiting[0]
        self._wave.instruction = threads.frame.routine.code[pc]
        self._wave.grid.work += _MEETING_COST * (STEP_COST + threads.size)
        are_done: list[Array]
        if isinstance(blocker := waiting[0].blocker, Wait):
            are_done = [blocker.is_ready(threads)]
            if done := threads.where(are_done[0]):
                blocker.run(done)
        else:
            parts = [(each.blocker, each.threads) for each in waiting]
            are_done = exchange([(a, some) for a, some in parts if isinstance(a, Exchange)])
        for each, is_done in zip(waiting, are_done, strict=True):
            if done := each.threads.where(is_done):
                self._send(each, done, each.pc + 1)
            if done is not each.threads and (rest := each.threads.where(~is_done)):
                self._blocked[each.key] = _Standing(rest, each.pc)

    def _unblock(self) -> bool:
        by_kind: dict[object, list[_Standing]] = defaultdict(list)
        for key, each in self._blocked.items():
            by_kind[each.blocker.kind if isinstance(each.blocker, Exchange) else key].append(each)
        self._blocked = {}
        for waiting in by_kind.values():
            self._try(waiting)
        return bool(self._order)

    def _begin_round(self) -> bool:
        looping, self._next_round = self._next_round, {}
        if looping:
            self._progress.require([*looping.values()], [*self._blocked.values()])
        for key, standing in looping.items():
            self._make_ready(key, standing)
        return bool(looping)

    def _deadlock(self) -> Hazard:
        places = [self._blocked[key] for key in sorted(self._blocked)]
        (threads, pc), blocker = places[0], places[0].blocker
        self._wave.instruction = threads.frame.routine.code[pc]
        what = blocker.waits_for(threads) if isinstance(blocker, Wait) else "the lanes of its mask"
        others = "".join(
            f"; {self._wave.name_of(int(some.lanes[0]))} waits at PTX line "
            f"{some.frame.routine.code[at].span.line}"
            for some, at in places[1:4]
        )
        return Hazard(f"waits for ever for {what}{others}", int(threads.lanes[0]))


def _join(table: dict[Key, _Standing], key: Key, new: _Standing) -> None:
    if old := table.get(key):
        lanes = np.sort(np.concatenate([old.threads.lanes, new.threads.lanes]), kind="stable")
        new = _Standing(Threads(new.threads.wave, new.threads.frame, lanes), new.pc)
    table[key] = new
