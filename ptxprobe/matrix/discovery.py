"""Find the tests under some paths, as lit does, for one toolkit."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from lit import discovery, util
from lit.LitConfig import LitConfig
from lit.Test import TestSuite
from lit.TestingConfig import TestingConfig

from ptxprobe import storage
from ptxprobe.errors import BadInput, PtxprobeError
from ptxprobe.lit import compat, words
from ptxprobe.lit.bundled import MATRIX_PARAMETER
from ptxprobe.values.report import Report


class Discovery(NamedTuple):
    ptxas: Report
    lit_config: Any
    tests: dict[str, Any]
    """By name: the path within the suite, suite first."""
    configs: list[Any]
    scopes: tuple[str, ...]
    """The names of the paths themselves."""


class _Config(LitConfig):  # type: ignore[misc]
    def fatal(self, message: str) -> NoReturn:
        head, is_traceback, traceback = message.partition(", traceback: ")
        cause = f"{head}: {traceback.strip().splitlines()[-1]}" if is_traceback else message
        raise _Fatal(cause.removeprefix("ptxprobe: "))


class _Fatal(SystemExit):
    """lit passes nothing else on from a config file."""


def discover(
    paths: Sequence[str], ptxas: Report, params: Mapping[str, str], timeout: int | None
) -> Discovery:
    lit_config = compat.new_lit_config(
        {**params, "ptxas": ptxas.path, MATRIX_PARAMETER: "1"}, _Config
    )
    suites: dict[str, Any] = {}
    local_configs: dict[Any, Any] = {}
    tests: dict[str, Any] = {}
    scopes = []
    try:
        for path in paths:
            suite, inside = _suite_of(path, lit_config, suites)
            scopes.append(name_of(suite, inside))
            found = list(
                discovery.getTestsInSuite(suite, inside, lit_config, suites, local_configs)
            )
            if not found:
                suffixes = ", ".join(sorted(suite.config.suffixes))
                raise BadInput(f"{path} holds no tests; their names end in {suffixes}")
            for test in found:
                _add(tests, test)
    except _Fatal as error:
        raise PtxprobeError(str(error)) from None
    if lit_config.numErrors:
        raise PtxprobeError("the suite's config reported errors; see above")
    configs = list(dict.fromkeys(test.config for test in tests.values()))
    if not any(_is_configured(config, ptxas) for config in configs):
        raise BadInput(
            "this suite would not use the chosen ptxas; add to its lit.cfg.py:\n"
            "import ptxprobe.lit; ptxprobe.lit.configure(config, lit_config)"
        )
    for config in configs if timeout is not None else ():
        compat.set_timeout(config, lit_config, timeout or 0, override=True)
    return Discovery(ptxas, lit_config, tests, configs, tuple(scopes))


def name_of(suite: Any, inside: Sequence[str]) -> str:
    """In the bundled tree, the folders are the suites."""
    is_bundled = suite.name == "ptxprobe"
    return "/".join(inside if is_bundled else (suite.name, *inside))


def _suite_of(path: str, lit_config: Any, suites: dict[str, Any]) -> tuple[Any, tuple[str, ...]]:
    suite, inside = discovery.getTestSuite(path, lit_config, suites)
    # A test named in an LLVM build tree exists only under the suite's source root.
    if not os.path.exists(suite.getSourcePath(inside) if suite else path):
        raise BadInput(f"{path} does not exist")
    if suite:
        return suite, inside
    absolute = Path(util.abs_path_preserve_drive(os.path.abspath(path)))
    folder = absolute if absolute.is_dir() else absolute.parent
    # A local config above it applies to a part of a folder as it does to the whole.
    names = lit_config.local_config_names
    tops = [up for up in folder.parents if discovery.chooseConfigFileFromDir(up, names)]
    root = str((folder, *tops)[-1])
    config = TestingConfig.fromdefaults(lit_config)
    config.name, config.test_source_root = os.path.basename(root) or "tests", root
    config.load_from_path(str(storage.bundled("lit-config") / "lit.cfg.py"), lit_config)
    suite = TestSuite(config.name, root, config.test_exec_root, config)
    suites[root] = (suite, ())
    return suite, absolute.relative_to(root).parts


def _add(tests: dict[str, Any], test: Any) -> None:
    name = name_of(test.suite, test.path_in_suite)
    first = tests.setdefault(name, test)
    if first.getFilePath() != test.getFilePath():
        raise BadInput(
            f"{first.getFilePath()} and {test.getFilePath()} would both be called {name}; "
            "name a folder that holds both, or run them apart"
        )


def _is_configured(config: Any, ptxas: Report) -> bool:
    return (words.pattern("%ptxas"), words.quoted(ptxas.path)) in config.substitutions
