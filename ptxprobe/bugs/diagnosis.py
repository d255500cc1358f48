"""What a bug's canary showed on one ptxas."""

from __future__ import annotations

from typing import NamedTuple

from ptxprobe.errors import BrokenTool, NotFound, PtxprobeError
from ptxprobe.values.report import BUG_PREFIX

# What kept a canary from an answer, where the cause is not the code that ptxas made.
NO_NVDISASM = "no nvdisasm"
MISHAP = "mishap"
"""A timeout, a kill or a lack of memory, which another run may not meet."""


class Diagnosis(NamedTuple):
    bug: str
    toolkit: str
    status: str
    """`present`, `absent` or `unknown`."""
    reason: str
    """What was seen, in a phrase."""
    obstacle: str = ""

    def as_error(self) -> PtxprobeError:
        """The error for a question whose answer hangs on this unknown bug."""
        kind = NotFound if self.obstacle == NO_NVDISASM else BrokenTool
        return kind(f"{BUG_PREFIX}{self.bug} is unknown on ptxas {self.toolkit}: {self.reason}")
