"""Run a test's launches on the GPU or on the interpreter, with numpy arrays in and out."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.launch.comments import parse_plan
from ptxprobe.launch.devices import Device
from ptxprobe.launch.elements import ELEMENTS
from ptxprobe.launch.plan import Plan
from ptxprobe.launch.results import Execution, Verdict
from ptxprobe.tools.launching import check_module
from ptxprobe.values.report import Report
from ptxprobe.values.target import Target, nearest_arch
from ptxprobe.verify.batch import build_one
from ptxprobe.verify.request import Recipe, Source

if TYPE_CHECKING:
    from numpy.typing import NDArray

Arrays = Mapping[str, "NDArray[Any]"]

_ELEMENT_NAMES = {"bool": "u8", "bfloat16": "bf16"}
_BUILD_VERDICTS = {"crash": Verdict.CRASH, "timeout": Verdict.TIMEOUT}


class Launches(NamedTuple):
    """What came of `ptxas.run`."""

    execution: Execution
    diagnostics: str
    """What ptxas and the driver said, and why the launches failed, if they did."""
    arch: Target | None
    device: Device | None = None
    """None if they were interpreted."""
    arrays: Arrays = MappingProxyType({})
    """New arrays with the contents that those given have after the last launch."""

    @property
    def verdict(self) -> Verdict:
        return self.execution.verdict

    @property
    def ok(self) -> bool:
        return self.verdict is Verdict.OK

    @property
    def launched(self) -> int:
        """The launches that held on a GPU."""
        return self.execution.launched if self.device else 0

    @property
    def interpreted(self) -> int:
        """The launches that held on the interpreter."""
        return 0 if self.device else self.execution.launched


class LaunchOrder(NamedTuple):
    ptxas: Report
    source: Source
    comments: str | None
    arrays: Arrays
    flags: tuple[str, ...]
    interpret: str
    """`auto`, `no` or `always`."""


def launch(order: LaunchOrder, new_folder: Callable[[], Path]) -> Launches:
    """Raises NotFound where the launches can run on neither, and BadInput for a mistake."""
    name, ptx = order.source.name, order.source.read()
    buffers = _saved(order.arrays, new_folder()) if order.arrays else {}
    comments = ptx if order.comments is None else order.comments
    plan = parse_plan(comments, name, os.path.dirname(name), buffers)
    if unused := set(buffers).difference(*map(plan.buffers_of, plan.launches)):
        raise BadInput(f"no launch is given the array {min(unused)}")
    try:
        result = (_interpreted if order.interpret == "always" else _launched)(order, ptx, plan)
    except NotFound:
        if order.interpret != "auto":
            raise
        result = _interpreted(order, ptx, plan)
    if not (order.arrays and result.ok):
        return result
    return result._replace(arrays=_loaded(order.arrays, result.execution.buffers))


def _launched(order: LaunchOrder, ptx: bytes, plan: Plan) -> Launches:
    from ptxprobe.tools.gpu.run import run_module

    result = run_module(order.ptxas, ptx, plan, flags=order.flags)
    return Launches(result.execution, result.diagnostics, result.arch, result.device)


def _interpreted(order: LaunchOrder, ptx: bytes, plan: Plan) -> Launches:
    """The module is built first, so that what this ptxas refuses fails here as on a GPU."""
    from ptxprobe.tools.cpu.run import interpret_module

    ptxas, target = order.ptxas, check_module(ptx, plan, order.flags).target
    if not nearest_arch(target, ptxas.sms):
        raise NotFound(f"ptxas {ptxas.version} cannot build for {target}")
    source = Source(order.source.name, content=ptx)
    built = build_one(source, ptxas, Recipe(retarget=True, flags=order.flags))
    if not built.ok:
        message = f"{built.verdict} on ptxas {ptxas.version}: {built.message}"
        execution = Execution(_BUILD_VERDICTS.get(built.verdict, Verdict.INVALID), message)
    elif (execution := interpret_module(ptx, plan)).verdict is Verdict.UNSUPPORTED:
        raise NotFound(f"the interpreter cannot stand in for a GPU: {execution.message}")
    return Launches(execution, execution.diagnostics, built.arch)


def _saved(arrays: Arrays, folder: Path) -> dict[str, str]:
    """Write each array to a file, and return the rest of its BUFFER line."""
    import numpy as np

    buffers = {}
    for number, (name, array) in enumerate(arrays.items()):
        if not isinstance(array, np.ndarray):
            raise BadInput(f"arrays[{name!r}] is a {type(array).__name__}, not a numpy array")
        kind = array.dtype
        element = _ELEMENT_NAMES.get(kind.name, f"{kind.kind}{8 * kind.itemsize}")
        if element not in ELEMENTS:
            raise BadInput(f"arrays[{name!r}] holds {kind}; give a `view` of it as integers")
        path = folder / f"{number}.npy"
        np.save(path, array.view(f"u{kind.itemsize}") if kind.name in _ELEMENT_NAMES else array)
        buffers[name] = f"{element}[{array.size}] = @{path}"
    return buffers


def _loaded(given: Arrays, contents: Mapping[str, bytes]) -> Arrays:
    import numpy as np

    return {
        name: np.frombuffer(bytearray(contents[name]), old.dtype.newbyteorder("=")).reshape(
            old.shape
        )
        for name, old in given.items()
    }
