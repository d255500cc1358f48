"""The functions that a helper process is asked to call.

Callers name them by reference, and must load neither the driver nor numpy. So each one imports
what it uses only when it runs.
"""

from __future__ import annotations

import ctypes
from functools import cache
from typing import TYPE_CHECKING

from ptxprobe.launch.cuda.driver_setup import driver_library
from ptxprobe.launch.devices import Inventory
from ptxprobe.launch.plan import Plan

if TYPE_CHECKING:
    from ptxprobe.launch.results import LaunchEnding


def list_devices() -> Inventory:
    try:
        _load_driver()
    except OSError as error:
        return Inventory(advice=f"the CUDA driver cannot be loaded ({error}); reinstall it")
    from ptxprobe.launch.cuda import driver

    return driver.inventory()


def open_device(ordinal: int) -> None:
    _load_driver()
    from ptxprobe.launch.cuda import driver

    driver.open_device(ordinal)


def close_device(ordinal: int) -> None:
    from ptxprobe.launch.cuda import driver

    driver.close_device(ordinal)


def begin(ordinal: int, cubin: bytes, plan: Plan) -> None:
    from ptxprobe.launch.cuda import session

    session.begin(ordinal, cubin, plan)


def advance(index: int) -> LaunchEnding:
    from ptxprobe.launch.cuda import session

    return session.advance(index)


@cache
def _load_driver() -> ctypes.CDLL:
    """Load the driver's library. cuda-bindings then uses that one, wherever its file lies."""
    return ctypes.CDLL(driver_library())
