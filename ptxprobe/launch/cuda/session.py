"""One plan on the device, in the helper process that holds the context.

Its owner calls `begin`, then `advance` for each launch, so that each has a timeout of its own.
"""

from __future__ import annotations

from collections.abc import Callable

from ptxprobe.errors import BadInput
from ptxprobe.launch import arrays, compare
from ptxprobe.launch.cuda import driver
from ptxprobe.launch.cuda.margins import MARGIN_SIZE, margin, overrun
from ptxprobe.launch.plan import (
    ADDRESS_SIZE,
    FAULTS,
    TENSOR_MAP_SIZE,
    Array,
    Launch,
    Plan,
    Reference,
    ViewKind,
)
from ptxprobe.launch.results import DriverError, Step, Verdict


class _Session:
    def __init__(self, cubin: bytes, plan: Plan) -> None:
        self.plan = plan
        expectations = [each for launch in plan.launches for each in launch.expectations]
        self._addresses: dict[str, int] = {}
        with driver.Scope() as scope:
            self._kernels = scope.kernels(cubin, {launch.kernel for launch in plan.launches})
            for name, buffer in plan.buffers.items():
                data = compare.initial_bytes(buffer, (e for e in expectations if e.buffer == name))
                padded = b"".join((margin(name), data, margin(name)))
                self._addresses[name] = scope.upload(padded) + MARGIN_SIZE
            self.scope = scope.pop_all()

    def run(self, launch: Launch) -> tuple[Verdict, str]:
        where = f"{self.plan.name}:{launch.line}: {launch.kernel}"
        error = self._launch(launch)
        if error != launch.error:
            happened = f"failed with {error}" if error else "ran without error"
            wanted = f", but {launch.error} was expected" if launch.error else ""
            return Verdict.FAULT, f"{where} {happened}{wanted}"
        if error in FAULTS:  # Memory can no longer be read.
            return Verdict.OK, ""
        for name, address in self._addresses.items():
            starts = (address - MARGIN_SIZE, address + self.plan.buffers[name].size)
            if cause := overrun(name, *(driver.read(start, MARGIN_SIZE) for start in starts)):
                return Verdict.OVERRUN, f"{where} {cause}"
        causes = []
        for expectation in launch.expectations:
            offset = expectation.start * expectation.array.element.size
            found = driver.read(
                self._addresses[expectation.buffer] + offset, expectation.array.size
            )
            if cause := compare.mismatch(expectation, found):
                causes.append(
                    f"{self.plan.name}:{expectation.line}: after {launch.kernel}, {cause}"
                )
        return Verdict.MISMATCH if causes else Verdict.OK, "\n".join(causes)

    def _launch(self, launch: Launch) -> str | None:
        """Launch, and return the driver's name for any error. One in the preparations is raised."""
        with driver.Scope() as scope:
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
                return error.name
            for copy_back in afterwards:
                copy_back()
        return None

    def _pack(
        self, given: Reference, scope: driver.Scope, afterwards: list[Callable[[], None]]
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


def advance(index: int) -> Step:
    launches = _session.plan.launches
    verdict, message = _session.run(launches[index])
    if verdict is not Verdict.OK or index == len(launches) - 1:
        _session.scope.close()
    # An overrun may have gone past the margins too, into the context's own memory.
    return Step(verdict, message, verdict is not Verdict.OVERRUN and driver.is_usable())
