"""Read the metadata that Triton's cache keeps beside each kernel's PTX."""

from __future__ import annotations

import json
import os

from ptxprobe.errors import BadInput
from ptxprobe.inputs import read_file
from ptxprobe.verify.request import Source, harmless_flags

_METADATA_LIMIT = 16 << 20


def with_metadata(source: Source) -> Source:
    """`source` with the block size, shared memory and flags that Triton wrote to `NAME.json`."""
    path = f"{os.path.splitext(source.name)[0]}.json"
    if not os.path.isfile(path):
        return source
    try:
        metadata = json.loads(read_file(path, _METADATA_LIMIT))
    except (BadInput, ValueError, RecursionError):
        return source  # Another program's file that happens to have this name.
    match metadata:
        case {"num_warps": int(warps), "shared": int(shared)} if warps > 0 and shared >= 0:
            flags = [] if metadata.get("enable_fp_fusion", True) else ["--fmad=false"]
            flags += str(metadata.get("ptx_options") or "").split()
            return source._replace(
                flags=harmless_flags(flags), threads=32 * warps, dynamic_shared=shared
            )
    return source
