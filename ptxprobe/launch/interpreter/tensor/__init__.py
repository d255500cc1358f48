"""What tensor cores, tensor maps, textures and surfaces do. Importing this defines them.

Where the ISA gives a layout only as a figure, the layout here is one that a real compiler's kernel
confirms in `tests/proofs/`, or the one that CUTLASS states, or published measurements show.
"""

from ptxprobe.launch.interpreter.tensor import (  # noqa: F401
    ldmatrix,
    mma,
    tcgen05,
    tcgen05_mma,
    tensor_copies,
    textures,
    wgmma,
    wmma,
)
