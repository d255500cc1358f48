"""Give a lit suite the features and substitutions of the real ptxas.

    # lit.cfg.py
    import ptxprobe.lit
    ptxprobe.lit.configure(config, lit_config)

This module runs at every start of lit, so it imports nothing that the usual case does not need.
"""

from __future__ import annotations

from ptxprobe.errors import NotFound, PtxprobeError
from ptxprobe.lit import words
from ptxprobe.toolkits.libraries import libnvvm_beside
from ptxprobe.tools.ptxas import selection
from ptxprobe.tools.registry import probe_companion
from ptxprobe.values.report import Report

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from typing import Any

__all__ = ["configure"]

_has_said_that_there_is_none = False


def configure(
    config: Any, lit_config: Any, *, instructions: bool = False, nvvm: bool = False
) -> Report | None:
    """Add features and substitutions to `config`, and return the report, or None with no ptxas.

    `instructions` adds the `ptxas-has-*` features and `nvvm` the `nvvm-*` ones. Both are slow
    the first time that a toolkit is seen.
    """
    try:
        ptxas = _choose(config, lit_config)
        ptxas = ptxas and selection.deepen(ptxas, instructions=instructions)
        if expression := lit_config.params.get("ptxas-require"):
            _require(expression, ptxas, lit_config.params)
        features, library = _features_and_libnvvm(ptxas, lit_config.params, nvvm)
    except PtxprobeError as error:
        lit_config.fatal(f"ptxprobe: {error}")
        raise
    config.available_features.update(features)
    # After the suite's own, which may expand to ours, but before another `%ptxas`.
    rivals = (at for at, (pattern, _) in enumerate(config.substitutions) if "%ptxas" in pattern)
    at = next(rivals, len(config.substitutions))
    config.substitutions[at:at] = words.substitutions(ptxas.path if ptxas else None, library)
    return ptxas


def _choose(config: Any, lit_config: Any) -> Report | None:
    global _has_said_that_there_is_none
    if "ptxas" in lit_config.params:
        ptxas = selection.chosen(lit_config.params["ptxas"], "-Dptxas")
    else:
        ptxas = selection.default(getattr(config, "ptxas_executable", None))
    if ptxas is None and not _has_said_that_there_is_none:
        _has_said_that_there_is_none = True
        lit_config.note(
            "ptxprobe: no ptxas is in use, so checks that need one will not run. "
            "Name one with -Dptxas=, or fetch one with `ptxprobe install 13`."
        )
    return ptxas


def _features_and_libnvvm(
    ptxas: Report | None, params: dict[str, str], nvvm: bool
) -> tuple[set[str], str | None]:
    if ptxas is None:
        return set(), None
    features = {*ptxas.features, *probe_companion("gpu", ptxas, params.get("gpu")).features}
    if nvvm or "nvvm" in params:
        report = probe_companion("nvvm", ptxas, params.get("nvvm"))
        return features | report.features, report.path if report.features else None
    library = libnvvm_beside(ptxas.path)
    return features | {"nvvm"} if library else features, library


def _require(expression: str, ptxas: Report | None, params: dict[str, str]) -> None:
    from ptxprobe.features.requirement import judge
    from ptxprobe.features.toolchain import Toolchain

    judgement = judge(expression, Toolchain(ptxas, params))
    if not judgement.holds:
        raise NotFound(f"-Dptxas-require: {judgement.summary}")
