"""Which toolkit each pytest test gets, and whether its markers let it run."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import pytest

from ptxprobe.errors import PtxprobeError
from ptxprobe.features.requirement import judge
from ptxprobe.features.toolchain import Toolchain
from ptxprobe.pytest_plugin.fixture import Ptxas
from ptxprobe.pytest_plugin.lookahead import Lookahead
from ptxprobe.tools.ptxas import selection

_TOOLCHAINS = pytest.StashKey[list[Toolchain]]()
_LOOKAHEAD = pytest.StashKey[Lookahead]()


def check_options(config: pytest.Config) -> None:
    """Stop the run if a toolkit is missing, or does not meet `--ptxas-require`."""
    try:
        for toolchain in _toolchains(config):
            for expression in config.getoption("ptxas_require"):
                if not (judgement := judge(expression, toolchain)).holds:
                    raise pytest.UsageError(f"--ptxas-require: {judgement.summary}")
    except PtxprobeError as error:
        raise pytest.UsageError(f"ptxprobe: {error}") from None


def parametrize(metafunc: pytest.Metafunc) -> None:
    """Repeat a test that has the marker or the fixture for each toolkit."""
    if "ptxas" not in metafunc.fixturenames:
        if not metafunc.definition.get_closest_marker("ptxas"):
            return
        metafunc.fixturenames.append("ptxas")
    toolchains = _toolchains(metafunc.config)
    names = [f"ptxas-{each.ptxas.version if each.ptxas else 'none'}" for each in toolchains]
    metafunc.parametrize("ptxas", toolchains, indirect=True, ids=names)


def enforce_markers(item: pytest.Item) -> None:
    """Skip the test unless the expression of each of its markers holds."""
    with _errors_fail_the_test():
        toolchain = _toolchain_of(item)
        judgements = [
            judge(expression, toolchain)
            for marker in item.iter_markers("ptxas")
            for expression in (*marker.args, *marker.kwargs.values()) or ("ptxas",)
        ]
    for judgement in judgements:
        if not judgement.holds:
            # pytest's own skipping runs next, and reports it at the test's line.
            item.add_marker(pytest.mark.skip(reason=judgement.summary))


def fixture_for(request: pytest.FixtureRequest) -> Ptxas:
    """The value of the `ptxas` fixture. It skips the test if there is no ptxas."""
    with _errors_fail_the_test():
        toolchain = _toolchain_of(request.node)
    if toolchain.ptxas is None:
        pytest.skip("no ptxas is in use; fetch one with `ptxprobe install 13`")
    if _LOOKAHEAD not in request.config.stash:
        request.config.stash[_LOOKAHEAD] = Lookahead(request.session)
    return Ptxas(toolchain.ptxas, toolchain, request, request.config.stash[_LOOKAHEAD])


def _toolchain_of(item: pytest.Item) -> Toolchain:
    given = item.callspec.params.get("ptxas") if hasattr(item, "callspec") else None
    return given if isinstance(given, Toolchain) else _toolchains(item.config)[0]


def _toolchains(config: pytest.Config) -> list[Toolchain]:
    if _TOOLCHAINS not in config.stash:
        choices = config.getoption("ptxas")
        if choices == [selection.NONE]:
            config.stash[_TOOLCHAINS] = [Toolchain(None)]
        else:
            reports = selection.select(choices) if choices else [selection.default()]
            config.stash[_TOOLCHAINS] = [Toolchain(report) for report in reports]
    return config.stash[_TOOLCHAINS]


@contextlib.contextmanager
def _errors_fail_the_test() -> Iterator[None]:
    """Make a failure of a misspelt feature or a broken ptxas, which is never a reason to skip."""
    try:
        yield
    except PtxprobeError as error:
        raise pytest.fail.Exception(f"ptxprobe: {error}", pytrace=False) from None
