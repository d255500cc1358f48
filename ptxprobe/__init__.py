"""Ask the real ptxas what it supports.

>>> import ptxprobe
>>> "ptxas-sm_90a" in ptxprobe.probe().features
True
"""

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.errors import BadInput, BrokenTool, NotFound, PtxprobeError, UnknownFeature
    from ptxprobe.tools.ptxas.selection import probe
    from ptxprobe.values.report import Report
    from ptxprobe.values.target import Target
    from ptxprobe.values.version import Isa, Version

__version__ = "0.1.1"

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

_HOMES = {
    "probe": "tools.ptxas.selection",
    "Report": "values.report",
    "Target": "values.target",
    "Isa": "values.version",
    "Version": "values.version",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        """Load on first use: every pytest run and helper process imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import importlib

        return getattr(importlib.import_module(f"ptxprobe.{_HOMES.get(name, 'errors')}"), name)
