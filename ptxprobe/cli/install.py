"""Fetch ptxas, libnvvm and libdevice from NVIDIA's wheels, through pip and its settings.

They go to PTXPROBE_HOME, or the platform's cache folder. A version that is already there is
not fetched again. This Python need not have a pip of its own.

examples:
  ptxprobe install 12.4          the newest 12.4.x
  ptxprobe install 12.4.131 13   that very build, and the newest 13.x
  ptxprobe install --all         the newest build of every release
"""

from __future__ import annotations

import argparse
import sys
import threading
from typing import TextIO

from ptxprobe import documents
from ptxprobe.cli import options
from ptxprobe.errors import BadInput
from ptxprobe.process.threads import in_parallel
from ptxprobe.toolkits import find
from ptxprobe.toolkits.install import install, releases_on_offer
from ptxprobe.tools.ptxas.binary import probe_binary
from ptxprobe.values.version import Version, is_version

_DOWNLOADS_AT_ONCE = 4
_printing = threading.Lock()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("versions", nargs="*", type=_version, metavar="VERSION")
    parser.add_argument("--all", action="store_true", help="every release from 11.7 on")
    parser.add_argument(
        "--upgrade", action="store_true", help="look for a newer build even if one is installed"
    )
    options.add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    wanted = list(
        dict.fromkeys([*arguments.versions, *(releases_on_offer() if arguments.all else ())])
    )
    if not wanted:
        raise BadInput("say what to install, as in `ptxprobe install 12.4`, or use --all")
    present = {} if arguments.upgrade else find.installed()

    def provide(version: Version) -> dict[str, object]:
        already = next((found for found in present if found.is_within(version)), None)
        found = already or install(version, lambda step: _say(step, sys.stderr))
        report = probe_binary(find.installed()[found])
        return {"toolkit": report.version, "path": report.path, "fetched": not already}

    records = []
    provided = in_parallel(provide, wanted, _DOWNLOADS_AT_ONCE)
    for record in options.with_progress(provided, len(wanted), "toolkits"):
        records.append(record)
        if arguments.format == "text":
            state = "installed" if record["fetched"] else "is already installed"
            _say(f"ptxas {record['toolkit']} {state} at {record['path']}", sys.stdout)
    if arguments.format == "json":
        sys.stdout.write(documents.dump("install", {"toolkits": records}))
    return 0


def _say(line: str, stream: TextIO) -> None:
    """Print a line. The downloads' threads take turns, or their lines would run together."""
    with _printing:
        options.say(line, stream)


def _version(text: str) -> Version:
    if not is_version(text) or text.count(".") > 2:
        raise argparse.ArgumentTypeError(f"{text!r} is not a version such as 12.4 or 12.4.131")
    return Version(text)
