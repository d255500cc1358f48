"""Every call to the CUDA driver. Only a helper process may import this.

Host memory is passed as bytes or by address: cuda-bindings would take a numpy array of one
element for an address.
"""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import math
import operator
import os
import struct
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cuda.bindings import driver as cu

from ptxprobe.launch.cuda.driver_setup import is_mps_running
from ptxprobe.launch.devices import Device, Inventory
from ptxprobe.launch.elements import Element
from ptxprobe.launch.plan import TENSOR_MAP_SIZE, Launch, View, ViewKind
from ptxprobe.launch.results import DriverError
from ptxprobe.values.target import Target
from ptxprobe.values.version import Version

_COMPUTE_CAPABILITY = ("COMPUTE_CAPABILITY_MAJOR", "COMPUTE_CAPABILITY_MINOR")
_ALL_PROHIBITED = (
    "every visible GPU is in the compute mode Prohibited, which allows no launch; "
    "an administrator can change that with `nvidia-smi -c DEFAULT`"
)
_LARGEST_INT = (1 << 31) - 1
_ARRAY_FORMATS = {"f16": "HALF", "f32": "FLOAT"}
_MAP_TYPES = {"i8": "UINT8", "i16": "UINT16"}
_MAP_KINDS = {"i": "INT", "u": "UINT", "f": "FLOAT", "b": "BFLOAT"}
_ENCODE_TILED = ctypes.CFUNCTYPE(
    ctypes.c_int,
    *(ctypes.c_void_p, ctypes.c_int, ctypes.c_uint32, ctypes.c_void_p),
    *[ctypes.c_char_p] * 4,
    *[ctypes.c_int] * 4,
)


_contexts: dict[int, Any] = {}


def _call(function: Callable[..., Any], *arguments: object) -> Any:
    status, *results = function(*arguments)
    if status != cu.CUresult.CUDA_SUCCESS:
        raise DriverError(function.__name__, status.name)
    return results[0] if results else None


def inventory() -> Inventory:
    """Start the driver and list its devices. This makes no context."""
    try:
        number = _call(cu.cuDriverGetVersion)
        version = Version(f"{number // 1000}.{number % 1000 // 10}")
        _call(cu.cuInit, 0)
    except RuntimeError:  # The bindings find none of their functions in it.
        return Inventory(
            advice="the CUDA driver's library is only a toolkit's stub, or older than CUDA 12; "
            "launches need a newer driver"
        )
    except DriverError as error:
        return Inventory(advice=_why_no_device(error.name))
    visible = tuple(map(_device, range(_call(cu.cuDeviceGetCount))))
    closed = cu.CUcomputemode.CU_COMPUTEMODE_PROHIBITED
    prohibited = tuple(d for d in visible if _attribute(d.ordinal, "COMPUTE_MODE") == closed)
    devices = tuple(device for device in visible if device not in prohibited)
    advice = _ALL_PROHIBITED if prohibited else _why_no_device("CUDA_ERROR_NO_DEVICE")
    return Inventory(devices, version, "" if devices else advice, prohibited)


def _why_no_device(error: str) -> str:
    if error != "CUDA_ERROR_NO_DEVICE":
        return f"the CUDA driver cannot start ({error}); check it with nvidia-smi"
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    hidden = "" if visible is None else f" with CUDA_VISIBLE_DEVICES={visible!r}"
    return f"the CUDA driver sees no GPU{hidden}; `nvidia-smi -L` lists the machine's"


def _device(ordinal: int) -> Device:
    name = _call(cu.cuDeviceGetName, 256, _call(cu.cuDeviceGet, ordinal))
    major, minor = map(partial(_attribute, ordinal), _COMPUTE_CAPABILITY)
    try:
        has_mps = bool(_attribute(ordinal, "MPS_ENABLED"))
    except DriverError:  # A driver before CUDA 12.3 does not know the question.
        has_mps = is_mps_running()
    mode = _attribute(ordinal, "COMPUTE_MODE")
    # Under MPS the one process is its server, which takes many clients.
    is_exclusive = mode == cu.CUcomputemode.CU_COMPUTEMODE_EXCLUSIVE_PROCESS and not has_mps
    text = name.partition(b"\0")[0].decode(errors="replace")
    return Device(ordinal, text, Target(f"sm_{major}{minor}"), is_exclusive, has_mps)


def _attribute(ordinal: int, name: str) -> int:
    attribute = getattr(cu.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
    return int(_call(cu.cuDeviceGetAttribute, attribute, _call(cu.cuDeviceGet, ordinal)))


def open_device(ordinal: int) -> None:
    """Make the device's context the current one, and create it if there is none."""
    if ordinal not in _contexts:
        _call(cu.cuInit, 0)
        _contexts[ordinal] = _call(cu.cuDevicePrimaryCtxRetain, _call(cu.cuDeviceGet, ordinal))
        _call(cu.cuCtxSetCurrent, _contexts[ordinal])


def close_device(ordinal: int) -> None:
    """Destroy the device's context, with its heap, and leave the device to others."""
    if _contexts.pop(ordinal, None) is not None:
        _call(cu.cuDevicePrimaryCtxRelease, _call(cu.cuDeviceGet, ordinal))


def is_usable() -> bool:
    """Whether the context still works. After a fault, every later call reports that fault again."""
    return bool(cu.cuCtxSynchronize()[0] == cu.CUresult.CUDA_SUCCESS)


class DriverScope(contextlib.ExitStack):
    """Makes objects on the device, and frees them when it closes."""

    def _own(self, handle: Any, free: Callable[[Any], Any]) -> Any:
        self.callback(free, handle)
        return handle

    def kernels(self, cubin: bytes, names: set[str]) -> dict[str, Any]:
        module = self._own(_call(cu.cuModuleLoadData, cubin), cu.cuModuleUnload)
        return {name: _call(cu.cuModuleGetFunction, module, name.encode()) for name in names}

    def upload(self, data: bytes) -> int:
        """Copy `data` to the device, and return its address, which is aligned to 256 bytes."""
        address = int(self._own(_call(cu.cuMemAlloc, len(data)), cu.cuMemFree))
        write(address, data)
        return address

    def image(self, view: View, element: Element, address: int) -> tuple[int, Callable[[], None]]:
        """A texture or surface on a copy of the memory at `address`, and how to copy it back."""
        width, height = (*view.dims, 0)[:2]
        sign = "SIGNED" if element.integers.start else "UNSIGNED"
        format_name = _ARRAY_FORMATS.get(element.name, f"{sign}_INT{8 * element.size}")
        shape = cu.CUDA_ARRAY3D_DESCRIPTOR()
        shape.Width, shape.Height, shape.NumChannels = width, height, 1
        shape.Format = getattr(cu.CUarray_format, f"CU_AD_FORMAT_{format_name}")
        shape.Flags = cu.CUDA_ARRAY3D_SURFACE_LDST if view.kind is ViewKind.SURFACE else 0
        array = self._own(_call(cu.cuArray3DCreate, shape), cu.cuArrayDestroy)
        # Through the host, since a copy within the device is particular about its pitch.
        staged = read(address, math.prod(view.dims) * element.size)
        _copy_rows(staged, "src", array, "dst", height or 1)

        def copy_back() -> None:
            _copy_rows(staged, "dst", array, "src", height or 1)
            write(address, staged)

        resource = cu.CUDA_RESOURCE_DESC()
        resource.resType = cu.CUresourcetype.CU_RESOURCE_TYPE_ARRAY
        resource.res.array.hArray = array
        if view.kind is ViewKind.SURFACE:
            handle = self._own(_call(cu.cuSurfObjectCreate, resource), cu.cuSurfObjectDestroy)
        else:
            texture = _call(cu.cuTexObjectCreate, resource, _sampling(element), None)
            handle = self._own(texture, cu.cuTexObjectDestroy)
        return int(handle), copy_back


def write(address: int, data: bytes | bytearray) -> None:
    _call(cu.cuMemcpyHtoD, address, data, len(data))


def read(address: int, size: int) -> bytearray:
    data = bytearray(size)
    _call(cu.cuMemcpyDtoH, data, address, size)
    return data


def tensor_map(view: View, element: Element, address: int) -> bytes:
    """The bytes of a tensor map for the memory at `address`.

    The call goes through ctypes: the driver wants a map aligned to 64 bytes, and the bindings' is
    not.
    """
    encode = _ENCODE_TILED(int(_call(cu.cuGetProcAddress, b"cuTensorMapEncodeTiled", 12000, 0)))
    name = _MAP_TYPES.get(element.name, f"{_MAP_KINDS[element.name[0]]}{8 * element.size}")
    kind = getattr(cu.CUtensorMapDataType, f"CU_TENSOR_MAP_DATA_TYPE_{name}")
    rank = len(view.dims)
    # One stride more than the driver reads, so that a single dimension has some.
    strides = [element.size * count for count in itertools.accumulate(view.dims, operator.mul)]
    wide = (struct.pack(f"{rank}Q", *numbers) for numbers in (view.dims, strides))
    narrow = (struct.pack(f"{rank}I", *numbers) for numbers in (view.box, [1] * rank))
    room = ctypes.create_string_buffer(2 * TENSOR_MAP_SIZE)
    aligned = ctypes.addressof(room) + -ctypes.addressof(room) % TENSOR_MAP_SIZE
    # The zeros: no interleaving, swizzling, L2 promotion or NaN fill.
    if status := encode(aligned, kind.value, rank, address, *wide, *narrow, 0, 0, 0, 0):
        raise DriverError("cuTensorMapEncodeTiled", cu.CUresult(status).name)
    return ctypes.string_at(aligned, TENSOR_MAP_SIZE)


def run_kernel(kernel: Any, launch: Launch, arguments: Sequence[bytes]) -> None:
    """Launch and wait. What the kernel prints reaches this process's stdout at the end."""
    if launch.shared:  # Static and dynamic shared memory past 48 KB must be asked for.
        most = cu.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        _call(cu.cuFuncSetAttribute, kernel, most, min(launch.shared, _LARGEST_INT))
    config = cu.CUlaunchConfig()
    config.gridDimX, config.gridDimY, config.gridDimZ = launch.grid
    config.blockDimX, config.blockDimY, config.blockDimZ = launch.block
    config.sharedMemBytes = launch.shared
    if launch.cluster:
        cluster = cu.CUlaunchAttribute()
        cluster.id = cu.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
        size = cluster.value.clusterDim
        size.x, size.y, size.z = launch.cluster
        config.attrs, config.numAttrs = [cluster], 1
    pointers = (ctypes.c_char_p * len(arguments))(*arguments)
    _call(cu.cuLaunchKernelEx, config, kernel, ctypes.addressof(pointers) if arguments else 0, 0)
    _call(cu.cuCtxSynchronize)


def _sampling(element: Element) -> Any:
    sampling = cu.CUDA_TEXTURE_DESC()
    sampling.addressMode = [cu.CUaddress_mode.CU_TR_ADDRESS_MODE_CLAMP] * 3
    sampling.filterMode = cu.CUfilter_mode.CU_TR_FILTER_MODE_POINT
    sampling.flags = 0 if element.is_float else cu.CU_TRSF_READ_AS_INTEGER
    return sampling


def _copy_rows(host: bytearray, host_side: str, array: Any, array_side: str, rows: int) -> None:
    copy = cu.CUDA_MEMCPY2D()
    copy.WidthInBytes, copy.Height = len(host) // rows, rows
    setattr(copy, f"{host_side}MemoryType", cu.CUmemorytype.CU_MEMORYTYPE_HOST)
    setattr(copy, f"{host_side}Host", ctypes.addressof(ctypes.c_char.from_buffer(host)))
    setattr(copy, f"{host_side}Pitch", copy.WidthInBytes)
    setattr(copy, f"{array_side}MemoryType", cu.CUmemorytype.CU_MEMORYTYPE_ARRAY)
    setattr(copy, f"{array_side}Array", array)
    _call(cu.cuMemcpy2D, copy)
