"""What each instruction means, in a file for its group. Importing this defines them all."""

from ptxprobe.launch.interpreter.instructions import (  # noqa: F401
    atomics,
    bits,
    calls,
    clusters,
    comparisons,
    control,
    conversions,
    copies,
    floats,
    hints,
    integers,
    loads,
    moves,
    synchronisation,
    video,
    warps,
)
