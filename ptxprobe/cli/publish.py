"""Print a sheet in the chosen format, and write it to the files asked for."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from ptxprobe import storage
from ptxprobe.cli import options
from ptxprobe.errors import BadInput
from ptxprobe.reports.formats import FILE_FORMATS, render
from ptxprobe.reports.sheet import Sheet
from ptxprobe.reports.style import Style, style_for


def add_arguments(parser: argparse.ArgumentParser, output_help: str) -> None:
    group = parser.add_argument_group("reports")
    options.add_format(group, ("text", "json", *FILE_FORMATS))
    group.add_argument("-o", "--output", type=writable, metavar="FILE", help=output_help)
    for name in FILE_FORMATS:
        group.add_argument(f"--{name}", type=writable, metavar="FILE", help=f"write it as {name}")


def publish(
    arguments: argparse.Namespace,
    sheet: Sheet,
    text: Callable[[Style], str],
    json: Callable[[bool], str],
) -> int:
    """`json` is told whether the document is to be saved. Returns the exit status."""
    # Files first: a reader that closes the pipe must not cost the results.
    if arguments.output:
        storage.write_atomically(arguments.output, json(True).encode())
    for name in FILE_FORMATS:
        if path := getattr(arguments, name):
            storage.write_atomically(path, render(name, sheet).encode())
    if arguments.format == "text":
        sys.stdout.write(text(style_for(sys.stdout)))
    else:
        is_json = arguments.format == "json"
        sys.stdout.write(json(False) if is_json else render(arguments.format, sheet))
    return 0 if sheet.passed else 1


def writable(text: str) -> Path:
    """The path of a file to write. Refuses now what would otherwise fail after the whole run."""
    path = Path(text)
    if path.is_dir():
        raise BadInput(f"cannot write {text}: it is a folder")
    if not path.parent.is_dir():
        raise BadInput(f"cannot write {text}: there is no folder {path.parent}")
    if not os.access(path if path.exists() and not path.is_file() else path.parent, os.W_OK):
        raise BadInput(f"cannot write {text}: permission denied")
    return path
