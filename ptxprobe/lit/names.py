"""Refuse a feature name that could never be true in a test's suite."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ptxprobe.errors import BadInput
from ptxprobe.features.expression import is_pattern
from ptxprobe.features.vocabulary import check_known, stem

# Names from LLVM's own config, which a test that moves between the trees may bring along.
_LLVM_NAMES = re.compile(r"asserts|shell|native|.*-registered-target|system-.*|(target|host)[-=].*")
_FAMILY = "ptxas-has-"


def check_names(names: Iterable[str], config: Any, *, owns_config: bool) -> None:
    """In a user's own suite, only ptxprobe's names are ours to judge."""
    features = config.available_features
    for name in names:
        if name in features or is_pattern(name) or name in getattr(config, "known_features", ()):
            continue
        is_about_ptxas = stem(name) == "ptxas"
        if is_about_ptxas or name.startswith("gpu-sm") or _is_stray(name, owns_config):
            check_known(name, features)
        if is_about_ptxas and not any("%ptxas" in pattern for pattern, _ in config.substitutions):
            raise BadInput(
                f"{name} is never true here: suite {config.name} does not call configure"
            )
        if name.startswith(_FAMILY) and _lacks_families(features):
            raise BadInput(f"{name} is never true without `configure(..., instructions=True)`")


def _is_stray(name: str, owns_config: bool) -> bool:
    return owns_config and not _LLVM_NAMES.fullmatch(name)


def _lacks_families(features: set[str]) -> bool:
    return "ptxas" in features and not any(name.startswith(_FAMILY) for name in features)
