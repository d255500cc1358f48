"""Ask the real ptxas what it supports.

>>> import ptxprobe
>>> "ptxas-sm_90a" in ptxprobe.probe().features
True
"""

from ptxprobe.errors import BadInput, BrokenTool, NotFound, PtxprobeError, UnknownFeature
from ptxprobe.probes.selection import probe
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target
from ptxprobe.values.version import Isa, Version

__version__ = "0.1.0"

__all__ = [
    "BadInput",
    "BrokenTool",
    "Isa",
    "NotFound",
    "PtxprobeError",
    "Report",
    "Target",
    "UnknownFeature",
    "Version",
    "probe",
]
