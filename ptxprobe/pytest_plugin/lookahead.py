"""Build the modules of a parametrised test's next cases on the cores that pytest leaves idle.

When a test passes its parameters straight to `ptxas.assemble`, the calls of its next cases can be
foreseen. A build is used only for a call with the same toolkit, options and content, so a wrong
guess costs time and nothing else.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import pytest

from ptxprobe.errors import PtxprobeError
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.process.threads import core_count
from ptxprobe.values.report import Report
from ptxprobe.verify.api import ModuleLike, recipe_of, source_of
from ptxprobe.verify.batch import build_one
from ptxprobe.verify.request import Recipe, Source
from ptxprobe.verify.results import Assembly

_MOST_THREADS = 8
_CASES_PER_THREAD = 2


class _Request(NamedTuple):
    source: Source
    ptxas: Report
    recipe: Recipe

    def build(self) -> Assembly:
        return build_one(self.source, self.ptxas, self.recipe)


class Lookahead:
    """Makes the builds of one pytest session."""

    def __init__(self, session: pytest.Session) -> None:
        config, threads = session.config, min(core_count(), _MOST_THREADS)
        # Under xdist the cores are busy, and the next cases may go to another worker.
        is_off = config.getoption("ptxas_no_lookahead") or hasattr(config, "workerinput")
        self._reach = 0 if is_off or threads == 1 else threads * _CASES_PER_THREAD
        self._items = session.items
        self._places = {item: at for at, item in enumerate(session.items)}
        self._foreseen: set[tuple[pytest.Item, int]] = set()
        self._calls: dict[pytest.Item, int] = {}
        self._started: dict[_Request, tuple[pytest.Item, Future[Assembly]]] = {}
        self._pool = ThreadPoolExecutor(threads, "ptxprobe")
        config.add_cleanup(lambda: self._pool.shutdown(cancel_futures=True))

    def assemble(
        self, item: pytest.Item, ptxas: Report, module: ModuleLike, options: dict[str, object]
    ) -> Assembly:
        """The result of one call of `ptxas.assemble` in the test `item`."""
        arguments = {"module": module, **options}
        request = _request(ptxas, **arguments)
        self._calls = {item: self._calls.get(item, 0) + 1}
        self._forget_before(item)
        result = None
        if started := self._started.pop(request, None):
            self._look_ahead(item, ptxas, arguments)
            # The test may have changed the folder or the environment under the other thread.
            with contextlib.suppress(Exception):
                result = started[1].result()
        result = result or request.build()
        if not (started or result.cached):
            self._look_ahead(item, ptxas, arguments)
        return result

    def _forget_before(self, item: pytest.Item) -> None:
        place = self._places.get(item, 0)
        for request, (case, future) in list(self._started.items()):
            if self._places[case] < place:
                future.cancel()
                del self._started[request]

    def _look_ahead(self, item: pytest.Item, ptxas: Report, arguments: dict[str, object]) -> None:
        parameters = _parameters(item)
        sources = {
            argument: name
            for argument, value in arguments.items()
            for name, parameter in parameters.items()
            if value is parameter
        }
        for case in self._next_cases(item):
            theirs = _parameters(case)
            changed = {name for name in theirs if theirs[name] is not parameters.get(name)}
            if (call := (case, self._calls[item])) in self._foreseen:
                continue
            if changed - {"ptxas", *sources.values()}:
                continue
            self._foreseen.add(call)
            toolchain = theirs.get("ptxas")
            report = toolchain.ptxas if isinstance(toolchain, Toolchain) else None
            given = {argument: theirs[name] for argument, name in sources.items()}
            with contextlib.suppress(PtxprobeError):  # That case will raise it itself.
                request = _request(report or ptxas, **(arguments | given))
                if not request.source.path and request not in self._started:
                    self._started[request] = case, self._pool.submit(request.build)

    def _next_cases(self, item: pytest.Item) -> Iterator[pytest.Item]:
        start = self._places.get(item, len(self._items)) + 1
        for case in self._items[start : start + self._reach]:
            if case.nodeid.partition("[")[0] == item.nodeid.partition("[")[0]:
                yield case


def _parameters(item: pytest.Item) -> Mapping[str, object]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def _request(ptxas: Report, module: Any, **options: Any) -> _Request:
    source = source_of(module)
    # A test may rewrite the file during a build, so ptxas gets its content. Only with a NUL, which
    # ptxas takes from stdin and refuses in a file, would that change the verdict.
    if 0 not in (content := source.read()):
        source = Source(source.name, content=content)
    return _Request(source, ptxas, recipe_of(**options))
