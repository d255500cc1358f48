"""Whether a test can run here, and whether it is expected to fail."""

from __future__ import annotations

from collections.abc import Iterable, Set
from typing import Any

from ptxprobe.errors import BadInput
from ptxprobe.features.expression import holds, names_in
from ptxprobe.features.vocabulary import stem

ALWAYS = "*"


def why_unsupported(test: Any, features: Set[str]) -> str:
    """lit's reason for not running `test` where `features` hold; empty if it runs."""
    for keyword, expressions in (("REQUIRES", test.requires), ("UNSUPPORTED", test.unsupported)):
        if ALWAYS in expressions:
            raise BadInput(f"Error in {keyword} list: `*` means something in XFAIL only")
    if missing := [each for each in test.requires if not holds(each, features)]:
        return requires(missing)
    excluding = [each for each in test.unsupported if holds(each, features)]
    if excluding and not getattr(test, "unsupported_not", False):
        return (
            f"Test does not support the following features and/or targets: {', '.join(excluding)}"
        )
    if not test.isWithinFeatureLimits():
        limits = ", ".join(test.config.limit_to_features)
        return f"Test does not require any of the features specified in limit_to_features: {limits}"
    return ""


def requires(features: Iterable[str]) -> str:
    return f"Test requires the following unavailable features: {', '.join(features)}"


def xfails_that_hold(
    xfails: Iterable[str], features: Set[str], *, but: Set[str] = frozenset()
) -> list[str]:
    """The XFAIL expressions that hold, less those that name a feature of the tools in `but`."""
    return [
        each
        for each in xfails
        if each == ALWAYS or (holds(each, features) and but.isdisjoint(map(stem, names_in(each))))
    ]
