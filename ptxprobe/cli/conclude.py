"""The old name of `gating`, until cli/test.py has moved to the new one."""

from ptxprobe.cli.gating import add_arguments
from ptxprobe.cli.gating import gate_and_publish as conclude

__all__ = ["add_arguments", "conclude"]
