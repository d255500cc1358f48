"""Hold launches against the kernels of a PTX module, which takes no GPU."""

from __future__ import annotations

from ptxprobe.errors import BadInput
from ptxprobe.launch.comment_lines import mistake
from ptxprobe.launch.plan import Launch, Plan, Reference
from ptxprobe.ptx.parser import parse
from ptxprobe.ptx.syntax import Function

_NAMES_SHOWN = 8


def signatures(ptx: bytes) -> dict[str, tuple[int, ...]]:
    """Kernel -> the size of each parameter."""
    return {
        item.name: tuple(each.size_of(each.variables[0]) for each in item.parameters)
        for item in parse(ptx, bodies=False)
        if isinstance(item, Function) and item.is_kernel
    }


def check_plan(plan: Plan, ptx: bytes) -> None:
    """Raises BadInput unless there are launches, and each fits its kernel."""
    if not plan.launches:
        raise BadInput(
            f"{plan.name} has no launch; add a comment such as `LAUNCH: kernel<<<1, 32>>>()`"
        )
    try:
        kernels = signatures(ptx)
    except BadInput as error:
        raise BadInput(f"cannot launch {plan.name}: in the PTX, {error}") from None
    for launch in plan.launches:
        if cause := _misfit(launch, kernels):
            raise mistake(plan.name, launch.line, cause)


def _misfit(launch: Launch, kernels: dict[str, tuple[int, ...]]) -> str | None:
    if launch.kernel not in kernels:
        names = [*kernels][:_NAMES_SHOWN] + ["..."] * (len(kernels) > _NAMES_SHOWN)
        return f"unknown kernel {launch.kernel}; the PTX has {', '.join(names) or 'no .entry'}"
    sizes = kernels[launch.kernel]
    if len(sizes) != len(launch.arguments):
        return (
            f"wrong number of arguments: {launch.kernel} takes {len(sizes)}, "
            f"and is given {len(launch.arguments)}"
        )
    for number, (size, given) in enumerate(zip(sizes, launch.arguments, strict=True), 1):
        if size != given.size:
            what = given.name if isinstance(given, Reference) else given.element.name
            return (
                f"argument {number} ({what}) has {given.size} bytes, "
                f"and that parameter of {launch.kernel} has {size}"
            )
    return None
