"""Run nvdisasm. It takes a quarter of a second to start, so its answers are cached by content."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Sequence

from ptxprobe import cache
from ptxprobe.errors import BrokenTool
from ptxprobe.process.run import Job, run
from ptxprobe.process.scratch import scratch_folder
from ptxprobe.tools.call import FOREVER
from ptxprobe.tools.nvdisasm.listing import Listing, listings_of_cubin, listings_of_pieces
from ptxprobe.tools.nvdisasm.probe import identity_of
from ptxprobe.tools.ptxas.cubin import machine_code
from ptxprobe.values.outcome import Outcome

# An instruction of 16 bytes becomes a line of about 80.
_TEXT_PER_BYTE = 32


class Stalled(BrokenTool):
    """nvdisasm ran out of time."""

    def __init__(self, nvdisasm: str, outcome: Outcome) -> None:
        super().__init__(f"{nvdisasm} timed out; raise PTXPROBE_TIMEOUT if the machine is slow")
        self.outcome = outcome


def disassemble(nvdisasm: str, cubin: bytes, timeout: float = FOREVER) -> dict[str, Listing]:
    """The listing of each kernel and separate function of `cubin`, in the order of their names."""
    if not (names := machine_code(cubin).keys()):
        return {}
    listings = listings_of_cubin(_printed(nvdisasm, ("--print-code",), cubin, timeout))
    if missed := [name for name in names if not listings.get(name)]:
        raise _nonsense(nvdisasm, f"it shows no code for {missed[0]}")
    return listings


def disassemble_pieces(
    nvdisasm: str, sm: str, pieces: Sequence[bytes], timeout: float = FOREVER
) -> list[Listing]:
    """List many functions' raw code for one SM in one run, whichever cubins they come from."""
    distinct = list(dict.fromkeys(pieces))
    options = ("--binary", sm.replace("sm_", "SM"))
    printed = _printed(nvdisasm, options, b"".join(distinct), timeout)
    try:
        listings = listings_of_pieces(printed, [len(piece) for piece in distinct])
    except IndexError:
        raise _nonsense(nvdisasm, "it shows code at addresses where there is none") from None
    if not all(listings):
        raise _nonsense(nvdisasm, f"it leaves out code for {sm}")
    by_piece = dict(zip(distinct, listings, strict=True))
    return [by_piece[piece] for piece in pieces]


def _printed(nvdisasm: str, options: Sequence[str], image: bytes, timeout: float) -> str:
    identity = not cache.is_bypassed() and identity_of(nvdisasm)
    entry = identity and cache.key("sass", identity, hashlib.sha256(image).hexdigest(), *options)
    if entry and (stored := cache.load(entry)):
        return zlib.decompress(stored).decode()
    with scratch_folder() as folder:
        with open(os.path.join(folder, "image"), "wb") as file:
            file.write(image)
        job = Job((nvdisasm, *options, "image"), timeout, cwd=folder)
        outcome = run(job._replace(output_limit=job.output_limit + _TEXT_PER_BYTE * len(image)))
    if outcome.timed_out:
        raise Stalled(nvdisasm, outcome)
    if not outcome.ok:
        said = f": {outcome.last_line}" if outcome.last_line else ""
        raise _nonsense(nvdisasm, f"it {outcome.ending}{said}")
    printed = outcome._replace(stderr=b"").text  # It warns about every cubin of an older toolkit.
    if entry:
        cache.store(entry, zlib.compress(printed.encode(), 1))
    return printed


def _nonsense(nvdisasm: str, symptom: str) -> BrokenTool:
    return BrokenTool(
        f"{nvdisasm} cannot read the machine code: {symptom}\n"
        "Choose an nvdisasm that is no older than ptxas with --nvdisasm."
    )
