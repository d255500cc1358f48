"""The interpreter as an executor: a module and a plan's buffers, on which launches are made."""

from __future__ import annotations

import math

from ptxprobe.errors import BrokenTool
from ptxprobe.launch import arrays
from ptxprobe.launch.executor import LaunchFailure, initial_contents
from ptxprobe.launch.interpreter import instructions as instructions  # Defines them.
from ptxprobe.launch.interpreter import tensor as tensor  # And the rest.
from ptxprobe.launch.interpreter.bounds import shape_of
from ptxprobe.launch.interpreter.datatypes import WARP, aligned
from ptxprobe.launch.interpreter.decoding import VIEW_ENCODERS
from ptxprobe.launch.interpreter.grid import WORK_LIMIT, Grid, Shape, Unknowns
from ptxprobe.launch.interpreter.loading import LoadedKernel, LoadedModule
from ptxprobe.launch.interpreter.memory import UNWRITTEN, WRITTEN, Memory, Region, Regions, Space
from ptxprobe.launch.interpreter.routines import Placed
from ptxprobe.launch.interpreter.scheduler import Scheduler
from ptxprobe.launch.interpreter.source import is_lockstep
from ptxprobe.launch.interpreter.stops import Hazard, NotModelled, Stop, Trap
from ptxprobe.launch.interpreter.wave import Wave
from ptxprobe.launch.plan import ADDRESS_SIZE, Array, Launch, Plan, Reference
from ptxprobe.ptx.syntax import Item

THREAD_LIMIT = 1 << 26

# A wave is as wide as these allow. Wider ones are no faster, since they leave the CPU's cache.
_WAVE_LANES = 32_768
_WAVE_BYTES = 64 << 20
# Threads that contend in a compare-and-swap loop take time in the square of their number, and
# recursion needs registers for every lane at every depth.
_NARROW_WAVE_LANES = 2_048
_BYTES_PER_SHARED_BYTE = 26
# These errors depend on the GPU, or on what ptxas makes of the kernel.
_OF_THE_DEVICE = frozenset(
    f"CUDA_ERROR_{name}"
    for name in (
        *("LAUNCH_OUT_OF_RESOURCES", "COOPERATIVE_LAUNCH_TOO_LARGE", "OUT_OF_MEMORY"),
        *("NOT_PERMITTED", "NOT_SUPPORTED", "ILLEGAL_INSTRUCTION", "INVALID_ADDRESS_SPACE"),
        *("HARDWARE_STACK_ERROR", "LAUNCH_TIMEOUT"),
    )
)


class SimulatedDevice:
    def __init__(
        self,
        ptx: bytes,
        items: tuple[Item, ...],
        plan: Plan,
        unknowns: Unknowns,
        deadline: float,
        work_limit: int = WORK_LIMIT,
    ) -> None:
        self._plan, self._unknowns = plan, unknowns
        self._deadline, self._work_limit = deadline, work_limit
        self._is_lockstep = is_lockstep(ptx)
        self._memory = Memory()
        self._buffers: dict[str, Region] = {}
        for name, data in initial_contents(plan):
            region = self._buffers[name] = self._memory.globals.allocate(name, len(data))
            is_poison = plan.buffers[name].values is None
            self._memory.globals.fill(region, data, UNWRITTEN if is_poison else WRITTEN)
        self._module = LoadedModule(ptx, items, self._memory)
        self.stdout, self.stderr = bytearray(), bytearray()
        self.most_work = 0
        """That of the largest launch so far."""

    def launch(self, launch: Launch) -> LaunchFailure | None:
        """Raises a Stop for all that is not an error of the driver's, or is not expected as one."""
        if launch.errors and _OF_THE_DEVICE.issuperset(launch.errors):
            raise NotModelled(f"whether a launch fails with {launch.errors[0]} is not modelled")
        try:
            self._run(launch)
        except (Trap, Hazard) as stop:
            if stop.error and (isinstance(stop, Trap) or stop.error in launch.errors):
                return LaunchFailure(stop.error, stop.cause)
            raise
        return None

    def overrun(self) -> None:
        """There is none to find afterwards: each access is checked as it is made."""

    def read(self, buffer: str, offset: int, size: int) -> bytes:
        return self._memory.globals.read(self._buffers[buffer], offset, size)

    def _run(self, launch: Launch) -> None:
        kernel = self._module.kernel(launch.kernel)
        static = [each for each in kernel.shared if not each.is_dynamic]
        shape = shape_of(launch, kernel.routine.function, sum(each.size for each in static))
        if shape.threads > THREAD_LIMIT:
            raise NotModelled(
                f"{shape.threads:,} threads pass the interpreter's limit of {THREAD_LIMIT:,}"
            )
        shared, addresses = _shared_layout(kernel, launch.shared)
        grid = Grid(
            shape,
            self._memory,
            self._parameters(kernel, launch),
            shared,
            addresses,
            self._is_lockstep,
            self._unknowns,
            self._deadline,
            self._work_limit,
            self.stdout,
            self.stderr,
        )
        width = _clusters_per_wave(kernel, shape, shared.extent)
        while clusters := grid.take_clusters(width):
            wave = Wave(grid, clusters)
            try:
                Scheduler(self._module, kernel.routine, wave).run()
            except Stop as stop:
                raise type(stop)(wave.account(stop.cause, stop.lane), error=stop.error) from None
            except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
                cause = f"the interpreter broke down ({error!r:.200}); does ptxas accept this PTX?"
                raise BrokenTool(wave.account(cause, None)) from error
            finally:
                self.most_work = max(self.most_work, grid.work)
                wave.close()

    def _parameters(self, kernel: LoadedKernel, launch: Launch) -> Space:
        space = Space()
        for parameter, given in zip(kernel.routine.parameters, launch.arguments, strict=True):
            assert isinstance(parameter, Placed)
            space.upload(parameter.name, self._argument(given), parameter.alignment)
        return space

    def _argument(self, given: Array | Reference) -> bytes:
        if isinstance(given, Array):
            return arrays.contents(given).bits.tobytes()
        if not (view := self._plan.views.get(given.name)):
            return self._buffers[given.name].address.to_bytes(ADDRESS_SIZE, "little")
        if view.kind not in VIEW_ENCODERS:
            raise NotModelled(f"a {view.kind.value} is not modelled")
        element, address = (
            self._plan.buffers[view.buffer].element,
            self._buffers[view.buffer].address,
        )
        encoded = VIEW_ENCODERS[view.kind](self._memory, view, element, address)
        if len(encoded) == given.size:
            return encoded
        return self._memory.globals.upload(given.name, encoded).to_bytes(ADDRESS_SIZE, "little")


def _shared_layout(kernel: LoadedKernel, dynamic_size: int) -> tuple[Regions, dict[object, int]]:
    regions = Regions()
    addresses: dict[object, int] = {
        each: regions.add(each.name, each.size, each.alignment).address
        for each in kernel.shared
        if not each.is_dynamic
    }
    if dynamic := [each for each in kernel.shared if each.is_dynamic]:
        alignment = max(16, *(each.alignment for each in dynamic))
        region = regions.add(dynamic[0].name, dynamic_size, alignment)
        addresses |= dict.fromkeys(dynamic, region.address)
    return regions, addresses


def _clusters_per_wave(kernel: LoadedKernel, shape: Shape, shared_size: int) -> int:
    routines = (kernel.routine, *kernel.callees)
    per_lane = sum(each.register_bytes + 2 * each.frame_size for each in routines)
    lanes = aligned(math.prod(shape.block), WARP)
    per_block = lanes * per_lane + shared_size * _BYTES_PER_SHARED_BYTE
    is_nested = any(each.mnemonic == "call" for callee in kernel.callees for each in callee.code)
    most_lanes = _NARROW_WAVE_LANES if is_nested or "cas" in kernel.mentions else _WAVE_LANES
    blocks: int = min(most_lanes // lanes, _WAVE_BYTES // max(per_block, 1))
    return max(blocks // math.prod(shape.cluster), 1)
