"""The `checks` of a saved run: a record for each check of a test file, and where it ran.

    {"test": "ptx/a.ptx", "kind": "assembled", "command": "%ptxas-verify < %s",
     "toolkits": "12.9.86 13.0.88", "variants": "sm_80 sm_90"}

A command is written once for all the toolkits and variants that ran it, and a check that stops
running changes one line of the file.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ptxprobe.matrix.results import Result
from ptxprobe.values.checks import Check

_VARIANT = re.compile(r"(.*)@(sm_[0-9]+[a-z]?|[0-9]+\.[0-9]+)", re.DOTALL)
_MOST_CHECKS = 10_000_000


def to_json(results: Iterable[Result]) -> list[dict[str, Any]]:
    """The records, sorted, so that moving a RUN line changes none."""
    toolkits: dict[tuple[str, Check, int], list[str]] = defaultdict(list)
    for result in results:
        for check, times in result.counted_checks().items():
            toolkits[result.test, check, times].append(result.toolkit)
    variants: dict[tuple[str, Check, int, str, bool], list[str]] = defaultdict(list)
    for (test, check, times), versions in toolkits.items():
        file, variant = found.groups() if (found := _VARIANT.fullmatch(test)) else (test, "")
        variants[file, check, times, " ".join(versions), bool(variant)].append(variant)
    return [
        {
            "test": file,
            "kind": check.kind,
            **({"subject": check.subject} if check.subject else {}),
            **({"times": times} if times > 1 else {}),
            "command": check.command,
            "toolkits": listed,
            **({"variants": " ".join(names)} if has_variants else {}),
        }
        for (file, check, times, listed, has_variants), names in sorted(variants.items())
    ]


def from_json(records: Iterable[Mapping[str, Any]]) -> dict[tuple[str, str], list[Check]]:
    """The checks of each test and toolkit."""
    checks: dict[tuple[str, str], list[Check]] = defaultdict(list)
    room = _MOST_CHECKS
    for record in records:
        check = Check(str(record["kind"]), str(record.get("subject", "")), str(record["command"]))
        file, times = str(record["test"]), int(record.get("times", 1))
        tests = [f"{file}@{variant}" for variant in record.get("variants", "").split()] or [file]
        toolkits = record["toolkits"].split()
        room -= times * len(tests) * len(toolkits)
        if times < 1 or room < 0:
            raise ValueError(f"a check cannot have run {times} times in {len(tests)} tests")
        for test in tests:
            for toolkit in toolkits:
                checks[test, toolkit] += [check] * times
    return checks
