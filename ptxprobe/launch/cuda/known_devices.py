"""The devices, kept on disk until the machine changes.

Starting the driver takes most of a second, which every start of lit would otherwise pay. Only a
list that has devices is kept, so a stale one fails a launch loudly and never skips one.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

from ptxprobe import cache
from ptxprobe.launch.cuda.driver_setup import settings
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version

# A reboot, another driver, or a container that is given other devices changes one of these.
MACHINE_FILES = ("/proc/sys/kernel/random/boot_id", "/proc/driver/nvidia/version")
DEVICE_FOLDER = "/dev"


def known_inventory() -> Inventory:
    entry = _entry()
    if entry and (stored := cache.load(entry)):
        devices, driver, _ = json.loads(stored)
        listed = (Device(at, name, Target(sm), alone) for at, name, sm, alone in devices)
        return Inventory(tuple(listed), Version(driver))
    from ptxprobe.launch.cuda.discovery import inventory

    found = inventory()
    if entry and found.devices:
        cache.store(entry, json.dumps(found).encode())
    return found


def _entry() -> str | None:
    """None on a system that does not show when its devices change."""
    try:
        machine = [Path(name).read_text(errors="replace") for name in MACHINE_FILES]
        nodes = sorted(name for name in os.listdir(DEVICE_FOLDER) if name.startswith("nvidia"))
    except OSError:
        return None
    return cache.key("devices", *machine, *nodes, repr(settings()), sys.prefix)
