"""The list of devices, kept on disk until the machine changes.

Starting the driver takes most of a second, which every start of lit would otherwise pay. Only a
list with nothing to warn of is kept, so a stale one fails a launch loudly and never skips one.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ptxprobe import cache
from ptxprobe.launch.cuda import driver_setup
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version

# A reboot, another driver, or a container that is given other devices changes one of these.
MACHINE_FILES = ("/proc/sys/kernel/random/boot_id", "/proc/driver/nvidia/version")


def known_inventory() -> Inventory:
    """The visible devices: from the cache if they are there, or else from the driver."""
    entry = _entry()
    if entry and (stored := cache.load_json(entry)):
        devices, driver, *_ = stored
        listed = (Device(at, name, Target(sm), *modes) for at, name, sm, *modes in devices)
        return Inventory(tuple(listed), Version(driver))
    from ptxprobe.launch.cuda.discovery import inventory

    found = inventory()
    has_mps = any(device.has_mps for device in found.devices)
    if entry and found.devices and not found.prohibited and not has_mps:
        cache.store_json(entry, found)
    return found


def _entry() -> str | None:
    """The cache's key for this machine as it is now; None if nothing shows when it changes."""
    try:
        machine = [Path(name).read_text(errors="replace") for name in MACHINE_FILES]
        names = os.listdir(driver_setup.DEVICE_FOLDER)
    except OSError:
        return None
    machine += sorted(name for name in names if name.startswith("nvidia"))
    choice = (driver_setup.driver_choice(), driver_setup.is_mps_running())
    return cache.key("devices", *machine, repr(choice), sys.prefix)
