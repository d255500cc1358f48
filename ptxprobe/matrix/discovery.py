"""Find the tests under some paths, as lit does, for one toolkit."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lit import util

from ptxprobe import storage
from ptxprobe.errors import BadInput, PtxprobeError
from ptxprobe.lit.bundled import SUFFIXES
from ptxprobe.matrix.roots import top_of, whole_folders
from ptxprobe.runner.lit_bridge.configs import Finder
from ptxprobe.tools.spelling import pattern_of, quoted
from ptxprobe.values.report import Report


class Discovery(NamedTuple):
    """The tests of a run, as one toolkit's configs see them."""

    ptxas: Report
    lit_config: Any
    tests: dict[str, Any]
    """By name: the path within the suite, suite first."""
    configs: list[Any]
    scopes: tuple[str, ...]
    """The names of the paths themselves."""


def discover(paths: Sequence[str], ptxas: Report, params: Mapping[str, str]) -> Discovery:
    """Load the configs for `paths` with `ptxas`, and list their tests."""
    finder = Finder({**params, "ptxas": ptxas.path})
    stands_for = whole_folders(paths)
    plain_suites: dict[str, Any] = {}
    tests: dict[str, Any] = {}
    scopes = {}
    for path in dict.fromkeys(stands_for.values()):
        suite, inside = _suite_of(path, finder, plain_suites)
        scopes[path] = name_of(suite, inside)
        if not (found := finder.tests_in(suite, inside)):
            suffixes = ", ".join(sorted(suite.config.suffixes))
            raise BadInput(f"{path} holds no tests; their names end in {suffixes}")
        for test in found:
            _add(tests, test)
    if finder.lit_config.numErrors:
        raise PtxprobeError("the suite's config reported errors; see above")
    configs = list(dict.fromkeys(test.config for test in tests.values()))
    if not any(
        (pattern_of("%ptxas"), quoted(ptxas.path)) in each.substitutions for each in configs
    ):
        raise BadInput(
            "this suite would not use the chosen ptxas; add to its lit.cfg.py:\n"
            "import ptxprobe.lit; ptxprobe.lit.configure(config, lit_config)"
        )
    named = tuple(scopes[stands_for[path]] for path in paths)
    return Discovery(ptxas, finder.lit_config, tests, configs, named)


def name_of(suite: Any, inside: Sequence[str]) -> str:
    """The name of a test or a folder. In the bundled tree, the top folders are the suites."""
    is_bundled = suite.name == "ptxprobe"
    return "/".join(inside if is_bundled else (suite.name, *inside))


def _suite_of(
    path: str, finder: Finder, plain_suites: dict[str, Any]
) -> tuple[Any, tuple[str, ...]]:
    """The suite that `path` lies in, and its place there. A plain folder gets our config."""
    suite, inside = finder.suite_of(_without_dots(path))
    # A test named in an LLVM build tree exists only under the suite's source root.
    if not os.path.exists(suite.getSourcePath(inside) if suite else path):
        raise BadInput(f"{path} does not exist")
    if suite:
        return suite, inside
    given = Path(_without_dots(path))
    folder = Path(util.abs_path_preserve_drive(given if given.is_dir() else given.parent))
    # A local config above it applies to a part of a folder as it does to the whole.
    configured = [up for up in folder.parents if finder.has_local_config(str(up))]
    root = str(top_of((folder, *configured)[-1], SUFFIXES))
    if root not in plain_suites:
        plain_suites[root] = finder.new_suite(
            root, str(storage.bundled("lit-config") / "lit.cfg.py")
        )
    return plain_suites[root], (folder if given.is_dir() else folder / given.name).relative_to(
        root
    ).parts


def _without_dots(path: str) -> str:
    """`path`, with each `..` resolved as the system does. lit would drop a link before it."""
    parts = Path(path).parts
    end = max((at + 1 for at, part in enumerate(parts) if part == os.pardir), default=0)
    return os.path.join(os.path.realpath(Path(*parts[:end])), *parts[end:]) if end else path


def _add(tests: dict[str, Any], test: Any) -> None:
    name = name_of(test.suite, test.path_in_suite)
    first = tests.setdefault(name, test)
    if first.getFilePath() != test.getFilePath():
        raise BadInput(
            f"{first.getFilePath()} and {test.getFilePath()} would both be called {name}; "
            "name a folder that holds both, or run them apart"
        )
