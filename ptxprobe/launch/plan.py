"""What a file's launch comments ask for. It describes contents without holding them."""

from __future__ import annotations

import enum
from collections.abc import Mapping
from typing import NamedTuple

from ptxprobe.launch.elements import Element

# Items that are not bit patterns.
ANY = -1
ANY_NAN = -2

ADDRESS_SIZE = 8
TENSOR_MAP_SIZE = 128

# The driver refuses these launches and carries on.
REFUSALS = (
    "CUDA_ERROR_INVALID_VALUE",
    "CUDA_ERROR_INVALID_CLUSTER_SIZE",
    "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
    "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE",
    "CUDA_ERROR_OUT_OF_MEMORY",
    "CUDA_ERROR_NOT_PERMITTED",
    "CUDA_ERROR_NOT_SUPPORTED",
)
# After these, only a new process can use the device.
FAULTS = (
    "CUDA_ERROR_LAUNCH_FAILED",
    "CUDA_ERROR_ILLEGAL_ADDRESS",
    "CUDA_ERROR_ILLEGAL_INSTRUCTION",
    "CUDA_ERROR_MISALIGNED_ADDRESS",
    "CUDA_ERROR_INVALID_ADDRESS_SPACE",
    "CUDA_ERROR_INVALID_PC",
    "CUDA_ERROR_HARDWARE_STACK_ERROR",
    "CUDA_ERROR_ASSERT",
    "CUDA_ERROR_LAUNCH_TIMEOUT",
    "CUDA_ERROR_TENSOR_MEMORY_LEAK",
)


class Listed(NamedTuple):
    items: tuple[int, ...]


class Fill(NamedTuple):
    item: int


class Iota(NamedTuple):
    start: int | float
    step: int | float


class Stored(NamedTuple):
    path: str


Values = Listed | Fill | Iota | Stored


class Array(NamedTuple):
    """A buffer, a part of one, or an argument passed by value."""

    element: Element
    length: int
    values: Values | None
    """None stands for poison."""

    @property
    def size(self) -> int:
        return self.element.size * self.length


class ViewKind(enum.Enum):
    TENSORMAP = "tensor map"
    TEXTURE = "texture"
    SURFACE = "surface"


class View(NamedTuple):
    kind: ViewKind
    buffer: str
    dims: tuple[int, ...]
    box: tuple[int, ...] = ()


class Reference(NamedTuple):
    """An argument that names a buffer or a view."""

    name: str
    size: int
    """That of an address or a handle, or of a tensor map that is passed by value."""


class Tolerance(NamedTuple):
    """A value holds when it is within any one of those given."""

    abs: int | float | None = None
    rel: float | None = None
    ulp: int | None = None


class Expectation(NamedTuple):
    line: int
    buffer: str
    start: int
    array: Array
    tolerance: Tolerance = Tolerance()


Dim = tuple[int, ...]


class Launch(NamedTuple):
    line: int
    kernel: str
    grid: Dim
    block: Dim
    shared: int
    cluster: Dim | None
    arguments: tuple[Array | Reference, ...]
    expectations: tuple[Expectation, ...] = ()
    errors: tuple[str, ...] = ()
    """The driver's names for how the launch must fail. Any one of them will do."""

    @property
    def fault(self) -> str | None:
        """The first of those errors after which the device is lost."""
        return next((error for error in self.errors if error in FAULTS), None)


class Plan(NamedTuple):
    name: str
    """The file, for messages."""
    buffers: Mapping[str, Array]
    views: Mapping[str, View]
    launches: tuple[Launch, ...]
    comments: tuple[str, ...] = ()
    """The directives without their markers, for a reproducer."""
    data_dir: str = "."
    returned: tuple[str, ...] = ()
    """The buffers whose final contents the caller wants, in `Execution.buffers`."""

    def buffers_of(self, launch: Launch) -> set[str]:
        """Those that the launch is given, by address or through a view."""
        names = (given.name for given in launch.arguments if isinstance(given, Reference))
        return {self.views[name].buffer if name in self.views else name for name in names}
