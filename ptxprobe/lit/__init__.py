"""Give a lit suite the features and substitutions of the real ptxas.

    # lit.cfg.py
    import ptxprobe.lit
    ptxprobe.lit.configure(config, lit_config)

This module runs at every start of lit, so it imports nothing that the usual case does not need.
"""

from __future__ import annotations

from ptxprobe.errors import NotFound, PtxprobeError
from ptxprobe.lit.substitutions import folder_with_only, substitutions
from ptxprobe.toolkits.libraries import libnvvm_beside
from ptxprobe.tools.ptxas import selection
from ptxprobe.tools.registry import probe_companion
from ptxprobe.tools.spelling import with_first_on_path
from ptxprobe.values.report import Report

TYPE_CHECKING = False  # Importing typing would take a third of `configure`'s time.
if TYPE_CHECKING:
    from typing import Any

__all__ = ["configure"]

MATRIX_PARAMETER = "ptxprobe-matrix"
"""Set by `ptxprobe test`, which gives each test its environment and prints its own summary."""

_has_said_that_there_is_none = False


def configure(
    config: Any,
    lit_config: Any,
    *,
    instructions: bool = False,
    nvvm: bool = False,
    bugs: bool = False,
) -> Report | None:
    """Add features and substitutions to `config`, and return the report, or None with no ptxas.

    The ptxas also goes first on the tests' PATH, for the programs that start one themselves.
    `instructions` adds the `ptxas-has-*` features, `nvvm` the `nvvm-*` ones and `bugs` the
    `ptxas-bug-*` ones. Each is slow the first time that a toolkit is seen.
    """
    params = lit_config.params
    try:
        ptxas = _choose(config, lit_config)
        ptxas = ptxas and selection.deepen(ptxas, instructions=instructions)
        if ptxas and bugs:
            from ptxprobe.bugs.probe import with_bugs

            ptxas = with_bugs(ptxas, params.get("nvdisasm"))
            if unknown := ", ".join(sorted(ptxas.unknown_features)):
                cause = "`ptxprobe bugs` says why, and `ptxprobe test` does not guess"
                lit_config.warning(f"ptxprobe: unknown, and so false to lit: {unknown}; {cause}")
        if expression := params.get("ptxas-require"):
            _require(expression, ptxas, params)
        features, library = _features_and_libnvvm(ptxas, params, nvvm)
    except PtxprobeError as error:
        lit_config.fatal(f"ptxprobe: {error}")
        raise
    config.available_features.update(features)
    tiers = {"instructions": instructions, "bugs": bugs}
    config.ptxprobe_tiers = {tier for tier, is_probed in tiers.items() if is_probed}
    # After the suite's own, which may expand to ours, but before another `%ptxas`.
    rivals = (at for at, (pattern, _) in enumerate(config.substitutions) if "%ptxas" in pattern)
    at = next(rivals, len(config.substitutions))
    config.substitutions[at:at] = substitutions(ptxas.path if ptxas else "", library, params)
    if ptxas and MATRIX_PARAMETER not in params and not hasattr(config, "ptxprobe_scratch"):
        config.environment.update(
            with_first_on_path(config.environment, folder_with_only(ptxas.path))
        )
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
