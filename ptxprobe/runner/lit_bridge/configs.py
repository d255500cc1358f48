"""lit's configs, and the discovery of tests through them."""

from __future__ import annotations

import contextlib
import inspect
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NoReturn

import lit
from lit import discovery
from lit.formats import ShTest
from lit.LitConfig import LitConfig
from lit.Test import TestSuite
from lit.TestingConfig import TestingConfig

from ptxprobe.errors import BrokenTool, PtxprobeError

_OLDEST_LIT = 18
_TIMEOUT = "maxIndividualTestTime"


class _RaisingConfig(LitConfig):  # type: ignore[misc]
    """A LitConfig whose fatal errors can be caught."""

    def fatal(self, message: str) -> NoReturn:
        head, is_traceback, traceback = message.partition(", traceback: ")
        cause = f"{head}: {traceback.strip().splitlines()[-1]}" if is_traceback else message
        raise _Fatal(cause.removeprefix("ptxprobe: "))


class _Fatal(SystemExit):
    """A fatal error in a config file. lit lets no other kind of exception out of one."""


def check_lit_version() -> None:
    """Refuse a lit that is too old to run tests with."""
    if lit.__versioninfo__[0] < _OLDEST_LIT:
        raise BrokenTool(
            f"lit {lit.__version__}, in {os.path.dirname(lit.__file__)}, is too old; ptxprobe "
            f"needs lit {_OLDEST_LIT} or later. Take it off PYTHONPATH, or run `pip install -U lit`"
        )


def new_lit_config(params: Mapping[str, Any]) -> Any:
    """The config of a run, as lit's command line would make it from `-D` parameters."""
    check_lit_version()
    settings = {
        "progname": "ptxprobe",
        "path": [],
        "quiet": False,
        "diagnostic_level": "note",
        "useValgrind": False,
        "valgrindLeakCheck": False,
        "valgrindArgs": [],
        "noExecute": False,
        "debug": False,
        "isWindows": os.name == "nt",
        "order": "lexical",
        "params": params,
    }
    accepted = inspect.signature(LitConfig).parameters
    return _RaisingConfig(**{name: value for name, value in settings.items() if name in accepted})


def timeout_of(config: Any, lit_config: Any) -> int:
    """The seconds that a test may take, or 0. lit 23 moved this from the run to the suite."""
    seconds: int = getattr(config if hasattr(config, _TIMEOUT) else lit_config, _TIMEOUT)
    return seconds


def set_timeout(config: Any, lit_config: Any, seconds: int) -> None:
    """Set the time limit of a suite whose tests lit itself runs."""
    setattr(config if hasattr(config, _TIMEOUT) else lit_config, _TIMEOUT, seconds)


def shard_of(names: Sequence[str], number: int, count: int) -> list[str]:
    """The tests of one shard, dealt out as lit's `--run-shard` does."""
    return list(names[number - 1 :: count])


class Finder:
    """Finds suites and tests as lit does, and loads each config file once."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        self.lit_config = new_lit_config(params)
        self._suites: dict[str, Any] = {}
        self._local_configs: dict[Any, Any] = {}

    def suite_of(self, path: str) -> tuple[Any, tuple[str, ...]]:
        """The suite that `path` lies in, or None, and the path within it."""
        with _loading():
            suite, inside = discovery.getTestSuite(path, self.lit_config, self._suites)
        return suite, inside

    def new_suite(self, root: str, config_file: str) -> Any:
        """Make the folder `root` a suite, with a config file that lies elsewhere."""
        config = TestingConfig.fromdefaults(self.lit_config)
        config.name, config.test_source_root = os.path.basename(root) or "tests", root
        with _loading():
            config.load_from_path(config_file, self.lit_config)
        return TestSuite(config.name, root, config.test_exec_root, config)

    def has_local_config(self, folder: str) -> bool:
        return bool(discovery.chooseConfigFileFromDir(folder, self.lit_config.local_config_names))

    def tests_in(self, suite: Any, inside: tuple[str, ...]) -> list[Any]:
        caches = (self._suites, self._local_configs)
        with _loading():
            return list(discovery.getTestsInSuite(suite, inside, self.lit_config, *caches))


@contextlib.contextmanager
def _loading() -> Iterator[None]:
    """Let config files ask for the external shell, which lit 23 refuses, and raise their errors."""
    original = ShTest.__init__

    def accept(self: Any, execute_external: bool = False, *rest: Any, **named: Any) -> None:
        original(self, False, *rest, **named)
        self.execute_external = execute_external

    ShTest.__init__ = accept
    try:
        yield
    except _Fatal as error:
        raise PtxprobeError(str(error)) from None
    finally:
        ShTest.__init__ = original
