"""The files that a sheet can be written as. Every module here is one, with `render(sheet) -> str`.

The module's name is the format's, in `--NAME FILE` and `--format NAME`; nothing else lists them.
"""

from __future__ import annotations

import importlib

from ptxprobe import storage
from ptxprobe.reports.sheet import Sheet

FILE_FORMATS = storage.modules_beside(__file__)


def render(name: str, sheet: Sheet) -> str:
    rendered: str = importlib.import_module(f"{__name__}.{name}").render(sheet)
    return rendered
