"""One plan on the device, in the helper process that holds the context.

Its owner calls `begin`, then `advance` for each launch, so that each has a timeout of its own.
"""

from __future__ import annotations

from collections.abc import Callable

from ptxprobe.errors import BadInput
from ptxprobe.launch import arrays
from ptxprobe.launch.cuda import driver
from ptxprobe.launch.cuda.margins import MARGIN_SIZE, margin, overrun
from ptxprobe.launch.executor import LaunchFailure, hold, initial_contents
from ptxprobe.launch.plan import (
    ADDRESS_SIZE,
    TENSOR_MAP_SIZE,
    Array,
    Launch,
    Plan,
    Reference,
    ViewKind,
)
from ptxprobe.launch.results import DriverError, LaunchEnding, Verdict


class _Session:
    """The GPU as an executor."""

    def __init__(self, cubin: bytes, plan: Plan) -> None:
        self.plan = plan
        self._addresses: dict[str, int] = {}
        with driver.DriverScope() as scope:
            self._kernels = scope.kernels(cubin, {launch.kernel for launch in plan.launches})
            for name, data in initial_contents(plan):
                padded = b"".join((margin(name), data, margin(name)))
                self._addresses[name] = scope.upload(padded) + MARGIN_SIZE
            self.scope = scope.pop_all()

    def overrun(self) -> str | None:
        for name, address in self._addresses.items():
            starts = (address - MARGIN_SIZE, address + self.plan.buffers[name].size)
            if cause := overrun(name, *(driver.read(start, MARGIN_SIZE) for start in starts)):
                return cause
        return None

    def read(self, buffer: str, offset: int, size: int) -> bytes | bytearray:
        return driver.read(self._addresses[buffer] + offset, size)

    def launch(self, launch: Launch) -> LaunchFailure | None:
        """Launch, and return the driver's name for any error. One in the preparations is raised."""
        with driver.DriverScope() as scope:
            afterwards: list[Callable[[], None]] = []
            packed = {
                given: self._pack(given, scope, afterwards)
                for given in set(launch.arguments)
                if isinstance(given, Reference)
            }
            arguments = [
                arrays.contents(given).bits.tobytes() if isinstance(given, Array) else packed[given]
                for given in launch.arguments
            ]
            try:
                driver.run_kernel(self._kernels[launch.kernel], launch, arguments)
            except DriverError as error:
                return LaunchFailure(error.name)
            for copy_back in afterwards:
                copy_back()
        return None

    def _pack(
        self, given: Reference, scope: driver.DriverScope, afterwards: list[Callable[[], None]]
    ) -> bytes:
        view = self.plan.views.get(given.name)
        if view is None:
            return self._addresses[given.name].to_bytes(ADDRESS_SIZE, "little")
        element, address = self.plan.buffers[view.buffer].element, self._addresses[view.buffer]
        if view.kind is ViewKind.TENSORMAP:
            encoded = driver.tensor_map(view, element, address)
            if given.size == TENSOR_MAP_SIZE:
                return encoded
            handle = scope.upload(encoded)
        else:
            handle, copy_back = scope.image(view, element, address)
            if view.kind is ViewKind.SURFACE:
                afterwards.append(copy_back)
        return handle.to_bytes(ADDRESS_SIZE, "little")


_session: _Session


def begin(ordinal: int, cubin: bytes, plan: Plan) -> None:
    global _session
    driver.open_device(ordinal)
    try:
        _session = _Session(cubin, plan)
    except ValueError as error:  # A .npy file has changed since the plan was read.
        raise BadInput(f"{plan.name}: {error}") from None


def advance(index: int) -> LaunchEnding:
    """Make the plan's launch number `index`. The last, or a failure, frees the buffers."""
    plan = _session.plan
    verdict, message = hold(_session, plan, plan.launches[index])
    # An overrun may have gone past the margins too, into the context's own memory.
    is_reusable = verdict is not Verdict.OVERRUN and driver.is_usable()
    is_complete = verdict is Verdict.OK and index == len(plan.launches) - 1
    returned = plan.returned if is_complete and is_reusable else ()
    buffers = {name: bytes(_session.read(name, 0, plan.buffers[name].size)) for name in returned}
    if is_complete or verdict is not Verdict.OK:
        _session.scope.close()
    return LaunchEnding(verdict, message, is_reusable, buffers)
