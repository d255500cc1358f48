"""What follows from a function's branches: an order for its instructions, and what steers it."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ptxprobe.ptx.syntax import Address, Instruction, names_in

_ENDS = ("bra", "brx", "ret", "exit", "trap")
_TIMERS = ("%clock", "%globaltimer")


class Ranks(NamedTuple):
    """The scheduler runs the threads of lowest rank, so that those which parted meet again.

    A block ranks after all that lead to it, and a loop's exits rank after the whole loop.
    """

    of: list[int]
    """For each instruction."""
    again: dict[int, int]
    """For threads that come back to a loop's head: after its body, and before its exits."""


def ranks(code: Sequence[Instruction], targets: Mapping[int, Sequence[int]]) -> Ranks:
    """`targets` has the places to which each branch can go."""
    after_ends = (at + 1 for at, each in enumerate(code) if each.mnemonic in _ENDS)
    starts = sorted({0, len(code), *after_ends, *itertools.chain(*targets.values())})
    blocks = dict(itertools.pairwise(starts))
    successors = {}
    for start, stop in blocks.items():
        last = code[stop - 1]
        goes_on = stop < len(code) and (last.predicate or last.mnemonic not in _ENDS)
        successors[start] = [*targets.get(stop - 1, ()), *[stop] * bool(goes_on)]
    order = {block: at for at, block in enumerate(_reverse_postorder(successors))}
    heads = _loop_heads(successors, order)
    keys: dict[tuple[int, bool], tuple[float, ...]] = {
        (block, False): (*heads[block], order[block]) for block in order
    }
    keys |= {(b, True): (*heads[b], math.inf) for b in order if order[b] in heads[b]}
    found = Ranks([0] * len(code), {})
    rank = 0
    for start, is_again in sorted(keys, key=keys.__getitem__):
        if is_again:
            found.again[start] = rank
        else:
            found.of[start : blocks[start]] = range(rank, rank + blocks[start] - start)
        rank += blocks[start] - start
    return found


def _reverse_postorder(successors: Mapping[int, Sequence[int]]) -> list[int]:
    finished, seen, path = [], {0}, [(0, iter(successors[0]))]
    while path:
        block = next((each for each in path[-1][1] if each not in seen), None)
        if block is None:
            finished.append(path.pop()[0])
        else:
            seen.add(block)
            path.append((block, iter(successors[block])))
    return finished[::-1]


def _loop_heads(
    successors: Mapping[int, Sequence[int]], order: Mapping[int, int]
) -> dict[int, list[int]]:
    """For each block, the positions in `order` of the loops around it, outermost first."""
    predecessors = defaultdict(list)
    for block in order:
        for successor in successors[block]:
            predecessors[successor].append(block)
    heads: dict[int, list[int]] = {block: [] for block in order}
    for head, position in order.items():
        body: set[int] = set()
        frontier = [head]
        while frontier:
            earlier = {each for each in predecessors[frontier.pop()] if order[each] >= position}
            frontier += earlier - body - {head}
            body |= earlier
        for block in {head, *body} if body else ():
            heads[block].append(position)
    return heads


class Steering(NamedTuple):
    """All that can decide which way a function's threads go."""

    registers: frozenset[str]
    reads_memory: bool


def steering(code: Sequence[Instruction], results: Iterable[str], is_kernel: bool) -> Steering:
    writers, wanted = defaultdict(list), list(results)
    for each in code:
        wanted += names_in(each.predicate)
        if each.mnemonic in ("brx", "call", "bar", "barrier"):
            wanted += _names(each)
        if each.operands and not isinstance(each.operands[0], Address):
            for name in names_in(each.operands[0]):
                writers[name.partition(".")[0]].append(each)
        if "cc" in each.opcode.split("."):
            writers["carry"].append(each)
    found: set[str] = set()
    reads_memory = False
    while wanted:
        if (name := wanted.pop().partition(".")[0]) not in found:
            found.add(name)
            for writer in writers[name]:
                wanted += [
                    *_names(writer),
                    *["carry"] * (writer.mnemonic in ("addc", "subc", "madc")),
                ]
                is_constant = is_kernel and writer.opcode.startswith("ld.param")
                has_address = any(isinstance(operand, Address) for operand in writer.operands)
                reads_memory |= has_address and not is_constant
    reads_memory |= any(each.mnemonic == "call" for each in code)
    return Steering(frozenset(found), reads_memory or any(n.startswith(_TIMERS) for n in found))


def _names(instruction: Instruction) -> list[str]:
    return [name for operand in instruction.operands for name in names_in(operand)]
