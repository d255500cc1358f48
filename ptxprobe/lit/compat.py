"""Where lit 18 and lit 23 differ."""

from __future__ import annotations

import inspect
import os
import threading
from collections.abc import Mapping
from typing import Any

from lit.LitConfig import LitConfig

_TIMEOUT = "maxIndividualTestTime"


def timeout_of(test: Any, lit_config: Any) -> int:
    """Seconds, or 0 for none. It moved from the run's config to the suite's."""
    seconds: int = getattr(_timeout_holder(test.config, lit_config), _TIMEOUT)
    return seconds


def set_timeout(config: Any, lit_config: Any, seconds: int, *, override: bool) -> None:
    holder = _timeout_holder(config, lit_config)
    if override or not getattr(holder, _TIMEOUT):
        setattr(holder, _TIMEOUT, seconds)


def cancel_timers() -> None:
    """lit's shell leaves its timeout running when it raises, and the process could not exit."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


def has_umask(shell_environment: Any) -> bool:
    return bool(getattr(shell_environment, "umask", -1) != -1)


def new_lit_config(params: Mapping[str, Any], config_class: Any = LitConfig) -> Any:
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
    return config_class(**{name: value for name, value in settings.items() if name in accepted})


def _timeout_holder(config: Any, lit_config: Any) -> Any:
    return config if hasattr(config, _TIMEOUT) else lit_config
