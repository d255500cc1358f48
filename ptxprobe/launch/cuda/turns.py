"""Wait for a GPU in exclusive mode, which serves one process at a time.

The wait is limited, but only the time during which no ptxprobe of this user got a turn counts. So
any number of test processes can queue, while a device that a long job holds costs a run one wait
and not one for each test. The processes share that clock through the cache.
"""

from __future__ import annotations

import contextlib
import os
import platform
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from ptxprobe import cache
from ptxprobe.errors import BadInput, BrokenTool
from ptxprobe.launch.cuda.driver_setup import visibility
from ptxprobe.launch.cuda.pool import POLL_SECONDS
from ptxprobe.launch.devices import Device, DeviceTaken

_DEFAULT_WAIT_SECONDS = 120.0
# A refusal that is older than this says nothing about the present.
_MEMORY_SECONDS = 10.0

T = TypeVar("T")


def on_first_free(devices: Sequence[Device], use: Callable[[Device], T]) -> T:
    """Call `use` on each device in turn, again and again, until it does not raise DeviceTaken."""
    began = time.time()
    while True:
        for device in devices:
            with contextlib.suppress(DeviceTaken):
                result = use(device)
                if device.is_exclusive:
                    cache.store_json(_clock(device), [time.time(), 0])
                return result
        waited = min(_note_refusal(device, began) for device in devices)
        if waited >= _wait_limit():
            raise BrokenTool(
                f"other processes have held {' and '.join(map(str, devices))} in exclusive mode "
                f"for {waited:.0f} s\nnvidia-smi lists them. Choose another device with "
                "CUDA_VISIBLE_DEVICES, or wait longer with PTXPROBE_GPU_WAIT=SECONDS."
            )
        time.sleep(POLL_SECONDS)


def _note_refusal(device: Device, began: float) -> float:
    """Record that the device is still taken, and return the seconds since one of us last had it."""
    now = time.time()
    since, last_refusal = cache.load_json(_clock(device)) or (0, 0)
    if now - last_refusal > _MEMORY_SECONDS:
        since = max(since, began)
    if now - last_refusal > _MEMORY_SECONDS / 2:  # Seldom, or it could overwrite news of a turn.
        cache.store_json(_clock(device), [since, now])
    return float(now - since)


def _clock(device: Device) -> str:
    return cache.key("gpu turns", platform.node(), repr(visibility()), str(device))


def _wait_limit() -> float:
    text = os.environ.get("PTXPROBE_GPU_WAIT")
    with contextlib.suppress(ValueError):
        if (seconds := float(text or _DEFAULT_WAIT_SECONDS)) >= 0:
            return seconds
    raise BadInput(f"PTXPROBE_GPU_WAIT is {text!r}; set it to a number of seconds")
