"""Join the results of shards, or of one job for each toolkit, into one run. Pure."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from ptxprobe.errors import BadInput
from ptxprobe.matrix.results import Result, Run, Selection, Toolkit
from ptxprobe.values.version import Version


def merge(parts: list[tuple[str, Run]]) -> Run:
    """Join `parts`, which are file names and their runs. A toolkit needs each shard once."""
    first_name, first = parts[0]
    toolkits: dict[Version, Toolkit] = {}
    shards: dict[Version, dict[tuple[int, int], str]] = defaultdict(dict)
    results: dict[tuple[str, tuple[int, ...]], Result] = {}
    for name, run in parts:
        if _extent(run.selection) != _extent(first.selection):
            raise BadInput(f"{first_name} and {name} come from different suites or filters")
        shard = run.selection.shard or (1, 1)
        for toolkit in run.toolkits:
            version = toolkit.report.version
            if shard in shards[version]:
                raise BadInput(
                    f"shard {shard[0]} of {shard[1]} for {version} is duplicated: "
                    f"it is in {shards[version][shard]} and in {name}"
                )
            shards[version][shard] = name
            # A feature that one machine lacks may be why its shard lost coverage.
            common = toolkits.get(version, toolkit).other_features & toolkit.other_features
            toolkits[version] = toolkit._replace(other_features=common)
        for result in run.results:
            if results.setdefault((result.test, result.toolkit.parts), result) is not result:
                raise BadInput(
                    f"{result.test} is in two shards, so they did not all see the same tests; "
                    "run every shard on the same commit with the same toolkits"
                )
    for version, present in shards.items():
        _check_complete(version, present)
    # Only a part with a failure has saved what a rerun needs.
    rerun = max((run for _, run in parts), key=lambda run: (run.paths, run.options))
    return Run(
        tuple(toolkits[version] for version in sorted(toolkits)),
        tuple(results[key] for key in sorted(results)),
        rerun.selection._replace(shard=None),
        rerun.paths,
        rerun.options,
        all(run.has_coverage for _, run in parts),
    )


def _extent(selection: Selection) -> tuple[object, ...]:
    """What the parts of one run must agree on."""
    return frozenset(selection.scopes), selection.filter, selection.filter_out


def _check_complete(version: Version, present: Mapping[tuple[int, int], str]) -> None:
    count, *others = sorted({count for _, count in present})
    if others:
        raise BadInput(f"the shards for {version} disagree: of {count}, and of {others[0]}")
    if len(present) < count:
        first = next(number for number in range(1, count + 1) if (number, count) not in present)
        more = f", and {count - len(present) - 1} more" if count - len(present) > 1 else ""
        raise BadInput(f"shard {first} of {count} for {version} is missing{more}")
