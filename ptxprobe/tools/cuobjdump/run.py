"""Find cuobjdump, and have it print the PTX of a binary."""

from __future__ import annotations

import os

from ptxprobe.errors import BadInput, BrokenTool, NotFound
from ptxprobe.process.run import Job, run
from ptxprobe.process.scratch import check_room
from ptxprobe.toolkits import find
from ptxprobe.tools.programs import chosen_program

DUMP_LIMIT = 8 << 30
_SECONDS = 1800.0


def find_cuobjdump(choice: str | None, binary: str) -> str:
    """The cuobjdump that the user named, else NVIDIA's wheel's, else the first one found."""
    if choice := choice or os.environ.get("PTXPROBE_CUOBJDUMP"):
        return chosen_program("cuobjdump", choice)
    # An old toolkit's cannot unpack what a newer one compressed, and there are no old wheels.
    found = sorted(find.cuda_programs("cuobjdump"), key=lambda each: each[1] != "NVIDIA wheel")
    if not found:
        raise NotFound(
            f"it takes cuobjdump to read {binary}; "
            "run `pip install nvidia-cuda-cuobjdump`, or name one with --cuobjdump"
        )
    return found[0][0]


def write_dump(cuobjdump: str, binary: str, name: str, output: str) -> None:
    """Write the dump of the file `binary`, which messages call `name`, to the file `output`."""
    # Without -all, a program linked from relocatable code shows none of its PTX.
    command = (cuobjdump, "-all", "-ptx", os.path.realpath(binary))
    outcome = run(Job(command, _SECONDS, output_limit=DUMP_LIMIT, stdout_path=output))
    check_room(os.path.dirname(output), 0)
    if outcome.flooded:
        raise BadInput(f"the PTX in {name} is larger than the limit of {DUMP_LIMIT >> 30} GB")
    if outcome.crashed or outcome.timed_out:
        raise BrokenTool(f"{cuobjdump} {outcome.ending} on {name}")
    if not outcome.ok and "does not contain device code" not in outcome.text:
        raise BadInput(
            f"cannot read {name}, which is damaged or too new for {cuobjdump}: "
            f"{outcome.last_line.replace(command[-1], name) or outcome.ending}"
        )
