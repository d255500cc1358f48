"""Print a job matrix for GitHub Actions that splits `ptxprobe test` into shards.

Each job runs its share of the tests on all the toolkits, so a test's compiler runs only once.
A job has `shard`, `shards`, `toolkits` (for `install`) and `args` (for `test`).

example:
  echo "matrix=$(ptxprobe shards 4 --ptxas 11.8 --ptxas 13.0)" >> "$GITHUB_OUTPUT"
"""

from __future__ import annotations

import argparse
import json

from ptxprobe import atlas, documents
from ptxprobe.cli import options
from ptxprobe.errors import BadInput
from ptxprobe.values.version import is_version

_MOST_JOBS = 256  # GitHub's limit.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("count", type=options.positive_int, metavar="COUNT")
    parser.add_argument(
        "--ptxas",
        action="append",
        default=[],
        metavar="VERSION",
        help="a version, or `all` for every known release; it need not be installed here",
    )
    parser.add_argument("--format", choices=("github", "json"), default="github")


def run(arguments: argparse.Namespace) -> int:
    if arguments.count > _MOST_JOBS:
        raise BadInput(f"a matrix holds at most {_MOST_JOBS} jobs")
    versions = atlas.releases() if "all" in arguments.ptxas else arguments.ptxas
    if paths := [version for version in versions if not is_version(version)]:
        raise BadInput(f"other machines need a version such as 12.4, not {paths[0]}")
    choices = [f"--ptxas={version}" for version in versions]
    jobs = [
        {
            "shard": shard,
            "shards": arguments.count,
            "toolkits": " ".join(versions),
            "args": " ".join([*choices, f"--num-shards={arguments.count}", f"--run-shard={shard}"]),
        }
        for shard in range(1, arguments.count + 1)
    ]
    # GitHub takes one line, and would read any other key as an axis of the matrix.
    is_github = arguments.format == "github"
    matrix = {"include": jobs}
    print(json.dumps(matrix) if is_github else documents.dump("shards", matrix).rstrip())
    return 0
