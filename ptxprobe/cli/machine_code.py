"""The option of the commands that read machine code."""

from __future__ import annotations

import argparse

from ptxprobe.tools.registry import TOOLS


def add_nvdisasm(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--nvdisasm", metavar="X", help=TOOLS["nvdisasm"].choice)
