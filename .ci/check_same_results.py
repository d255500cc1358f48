"""Fail unless two saved runs have the same tests, statuses and checks, and some checks at all.

python .ci/check_same_results.py FIRST.json SECOND.json
"""

import sys

from ptxprobe.matrix import results_json


def outline(path):
    results = results_json.load(path).results
    return {(each.test, each.toolkit): (each.status, each.counted_checks()) for each in results}


first, second = map(outline, sys.argv[1:])
differing = sorted(key for key in first.keys() | second.keys() if first.get(key) != second.get(key))
for key in differing:
    print(*key, first.get(key), second.get(key), sep="\n  ")
checks = sum(counted.total() for _, counted in first.values())
print(f"{len(first)} results with {checks} checks; {len(differing)} differ")
sys.exit(bool(differing) or not checks)
