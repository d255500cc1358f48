"""Ask the real ptxas what it supports.

>>> import ptxprobe
>>> "ptxas-sm_90a" in ptxprobe.probe().features
True
"""

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from ptxprobe.errors import BadInput, BrokenTool, NotFound, PtxprobeError, UnknownFeature
    from ptxprobe.tools.ptxas.selection import probe
    from ptxprobe.values.kernels import Kernel
    from ptxprobe.values.report import Report
    from ptxprobe.values.target import Target
    from ptxprobe.values.version import Isa, Version
    from ptxprobe.verify.api import BestTarget, assemble, best_target
    from ptxprobe.verify.results import Assembly

__version__ = "0.2.0"

__all__ = [
    "Assembly",
    "BadInput",
    "BestTarget",
    "BrokenTool",
    "Isa",
    "Kernel",
    "NotFound",
    "PtxprobeError",
    "Report",
    "Target",
    "UnknownFeature",
    "Version",
    "assemble",
    "best_target",
    "probe",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        """Load on first use: every pytest run and helper process imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        match name:
            case "probe":
                from ptxprobe.tools.ptxas import selection as home
            case "assemble" | "best_target" | "Assembly" | "BestTarget":
                from ptxprobe.verify import api as home
            case "Kernel":
                from ptxprobe.values import kernels as home
            case "Report" | "Target" | "Isa" | "Version":
                from ptxprobe.values import report as home
            case _:
                from ptxprobe import errors as home
        return getattr(home, name)
