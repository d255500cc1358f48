"""Refuse a feature name that could never be true in a test's suite."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from typing import Any

from ptxprobe.errors import BadInput
from ptxprobe.features.expression import is_pattern, names_in
from ptxprobe.features.toolchain import BUGS, INSTRUCTIONS, Toolchain, tiers_for
from ptxprobe.features.vocabulary import check_known, stem
from ptxprobe.runner.support import ALWAYS
from ptxprobe.values.report import BUG_PREFIX

# Names from LLVM's own config, which a test that moves between the trees may bring along.
_LLVM_NAMES = re.compile(r"asserts|shell|native|.*-registered-target|system-.*|(target|host)[-=].*")


def checked_names(expressions: Iterable[str], config: Any, *, is_bundled: bool) -> tuple[str, ...]:
    """The names in `expressions`. Raises BadInput on a misspelt one.

    In a user's own suite, only ptxprobe's names are ours to judge.
    """
    names = (name for each in expressions if each != ALWAYS for name in names_in(each))
    unique, features = tuple(dict.fromkeys(names)), config.available_features
    for name in unique:
        if name in features or is_pattern(name) or name in getattr(config, "known_features", ()):
            continue
        is_about_ptxas = stem(name) == "ptxas"
        is_stray = is_bundled and not _LLVM_NAMES.fullmatch(name)
        if is_about_ptxas or name.startswith("gpu-sm") or is_stray:
            check_known(name, features)
        if is_about_ptxas:
            _check_probed(name, config)
    return unique


def check_decided(expressions: Iterable[str], features: Set[str], toolchain: Toolchain) -> None:
    """Raise an error if an expression's value hangs on a bug that could not be probed."""
    for expression in expressions:
        if BUG_PREFIX in expression:
            toolchain.load(BUGS)
            toolchain.check_decided(expression, features)


def _check_probed(name: str, config: Any) -> None:
    """Refuse a name that is false only because the suite never asked about it."""
    if not any("%ptxas" in pattern for pattern, _ in config.substitutions):
        raise BadInput(f"{name} is never true here: suite {config.name} does not call configure")
    features = config.available_features
    probed: set[str] = getattr(config, "ptxprobe_tiers", set())
    for tier in {INSTRUCTIONS, BUGS}.intersection(tiers_for([name])) - probed:
        # A config made by `--format lit` has the features, and no record of its tiers.
        if "ptxas" in features and tier not in tiers_for(features):
            raise BadInput(f"{name} is never true without `configure(..., {tier}=True)`")
