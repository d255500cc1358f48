"""Show or clear the cache of probes and ptxas results. Installed toolkits are left alone.

PTXPROBE_CACHE_MB sets its limit, and `--no-cache` bypasses it for one run.

examples:
  ptxprobe cache
  ptxprobe cache clear
"""

from __future__ import annotations

import argparse
import sys

from ptxprobe import cache, documents
from ptxprobe.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "clear"), default="show")
    options.add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "clear":
        cache.clear()
    folder, size, limit = cache.folder(), cache.size(), cache.limit()
    if arguments.format == "json":
        body = {"path": str(folder), "bytes": size, "limit": limit}
        sys.stdout.write(documents.dump("cache", body))
    else:
        print(f"{folder}: {size / (1 << 20):.1f} of {limit >> 20} MB")
    return 0
