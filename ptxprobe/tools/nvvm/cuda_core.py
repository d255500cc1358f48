"""libnvvm through `cuda.core.Program`. These functions run only in a helper."""

from __future__ import annotations

import io
import re
from typing import Any

from ptxprobe.errors import BadInput, NotFound
from ptxprobe.process import fork
from ptxprobe.tools.nvvm import libnvvm
from ptxprobe.tools.nvvm.libnvvm import Program
from ptxprobe.values.outcome import Outcome

# libnvvm's option -> the field of ProgramOptions and its value.
_FIELDS: dict[str, tuple[str, bool]] = {
    "-g": ("debug", True),
    "-generate-line-info": ("lineinfo", True),
    "-gen-lto": ("link_time_optimization", True),
    "-opt=0": ("device_code_optimize", False),
    "-opt=3": ("device_code_optimize", True),
    **{
        f"-{name}={number}": (name.replace("-", "_"), bool(number))
        for name in ("ftz", "prec-sqrt", "prec-div", "fma")
        for number in (0, 1)
    },
}


def compile_apart(library: str, program: Program) -> Outcome:
    libnvvm.load(library)  # cuda.core takes the libnvvm that is already loaded.
    try:
        import cuda.core as core
    except ImportError as error:
        raise NotFound(f"{error}; run `pip install '.[cuda]'` in a clone of ptxprobe") from None
    return fork.in_a_copy(lambda: _compile(core, library, program))


def _compile(core: Any, library: str, program: Program) -> Outcome:
    main, *others = libnvvm.modules_of(library, program)
    fields = _fields(program.options)
    if program.libdevice:
        fields["use_libdevice"] = True
    target = "ltoir" if "-gen-lto" in program.options else "ptx"
    log = io.StringIO()
    try:
        options = core.ProgramOptions(name=main.name, extra_sources=others or None, **fields)
        compiler = core.Program(main.content, "nvvm", options)
        try:
            code = bytes(compiler.compile(target, logs=log).code)
        finally:
            compiler.close()
    except Exception as error:  # cuda.core's errors have no common base.
        said = "\n".join([str(error), *getattr(error, "__notes__", ())]).replace("\0", "")
        return Outcome(1, stderr=f"nvvm: error: {said.rstrip()}\n".encode(errors="replace"))
    if target == "ptx":
        code = code.rstrip(b"\0")
        mapped = core.ObjectCode.from_ptx(code, symbol_mapping=dict(program.symbols))
        for alias, name in mapped.symbol_mapping.items():
            # `get_kernel(alias)` would ask the driver for this name, which takes a GPU.
            if not re.search(rb"\.entry\s+%s\s*\(" % re.escape(name.encode()), code):
                complaint = f"nvvm: error: {alias} is mapped to {name}, which is not a kernel\n"
                return Outcome(1, stderr=complaint.encode(errors="replace"))
    return Outcome(0, code, log.getvalue().rstrip("\0").encode(errors="replace"))


def _fields(options: tuple[str, ...]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for option in options:
        if option.startswith("-arch="):
            fields["arch"] = option.removeprefix("-arch=").replace("compute_", "sm_")
        elif option in _FIELDS:
            fields.update([_FIELDS[option]])
        else:
            raise BadInput(f"cuda.core has no option for {option}; leave out --cuda-core")
    if "arch" not in fields:
        raise BadInput("--cuda-core needs -arch=compute_N, or cuda.core would ask the GPU")
    return fields
