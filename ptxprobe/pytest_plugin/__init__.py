"""The `ptxas` marker, fixture and options.

pytest loads this in every run, so the rest of ptxprobe waits until a test asks for it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ptxprobe.pytest_plugin.fixture import Ptxas

INTERPRET_CHOICES = ("auto", "no", "always")
# The properties in which a test's report counts its launches. They also reach xdist and JUnit.
LAUNCHED, INTERPRETED = "ptxprobe_launched", "ptxprobe_interpreted"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ptxprobe")
    group.addoption(
        "--ptxas",
        action="append",
        default=[],
        metavar="X",
        help="run ptxas tests on this toolkit: a path, a version or `all`; may be repeated",
    )
    group.addoption(
        "--ptxas-require",
        action="append",
        default=[],
        metavar="EXPR",
        help="stop unless this lit expression holds for every toolkit; may be repeated",
    )
    group.addoption(
        "--ptxas-interpret",
        choices=INTERPRET_CHOICES,
        default="auto",
        help="when to interpret launches; the default, auto, does so where no GPU can run them",
    )
    group.addoption(
        "--ptxas-no-lookahead",
        action="store_true",
        help="do not build the modules of a parametrised test's next cases on other cores",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "ptxas(expression='ptxas'): skip unless this lit expression holds"
    )
    if config.getoption("ptxas") or config.getoption("ptxas_require"):
        from ptxprobe.pytest_plugin.session import check_options

        check_options(config)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if metafunc.config.getoption("ptxas"):
        from ptxprobe.pytest_plugin.session import parametrize

        parametrize(metafunc)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("ptxas"):
        from ptxprobe.pytest_plugin.session import enforce_markers

        enforce_markers(item)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Say where the launches ran, so that an interpreted pass is not taken for one on a GPU."""
    reports = (report for reports in terminalreporter.stats.values() for report in reports)
    calls = (report for report in reports if getattr(report, "when", "") == "call")
    counts = [pair for report in calls for pair in report.user_properties]
    launched, interpreted = (
        sum(number for name, number in counts if name == key) for key in (LAUNCHED, INTERPRETED)
    )
    if launched or interpreted:
        line = f"ptxprobe: kernels launched on a GPU: {launched:,}; interpreted: {interpreted:,}"
        terminalreporter.write_line(line)


@pytest.fixture
def ptxas(request: pytest.FixtureRequest) -> Ptxas:
    """The toolkit under test: its `report`, and `supports`, `assemble` and `run`."""
    from ptxprobe.pytest_plugin.session import fixture_for

    return fixture_for(request)
