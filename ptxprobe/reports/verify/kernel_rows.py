"""A row for each kernel on the newest toolkit, beside the same kernel before the upgrade."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ptxprobe.gate import kernels
from ptxprobe.gate.modules import pair_kernels
from ptxprobe.reports.verify.summary import Summary
from ptxprobe.values.kernels import Kernel

SAME = "same"
COLUMNS = ("registers", "spill_stores", "spill_loads", "stack", "shared", "constant", "occupancy")
KINDS = (*kernels.WORST_FIRST, SAME)


class KernelRow(NamedTuple):
    module: str
    kind: str
    """That of its difference, or SAME."""
    before: Kernel | None
    after: Kernel | None

    @property
    def kernel(self) -> Kernel:
        """The later one, if there is one."""
        kernel = self.after or self.before
        assert kernel
        return kernel


def kernel_rows(summary: Summary) -> list[KernelRow]:
    """The rows with the worst changes first, and then those that spill most."""
    return sorted(_rows(summary), key=lambda row: (KINDS.index(row.kind), hunger(row.kernel)))


def hunger(kernel: Kernel) -> tuple[int, ...]:
    """A sort key that puts first the kernels that spill most, then those with most registers."""
    return -kernel.spill_stores, -kernel.stack, -kernel.registers


def shown(kernel: Kernel, column: str) -> str:
    value = getattr(kernel, column)
    return kernels.percent(value) if column == "occupancy" else f"{value:,}"


def has_comparison(summary: Summary) -> bool:
    baseline = summary.rules.baseline
    return baseline.has_kernels if baseline else len(summary.toolkits) > 1


def _rows(summary: Summary) -> Iterator[KernelRow]:
    is_compared, container = has_comparison(summary), summary.common_container()
    for old, new in summary.review.upgrade:
        module = new or old
        assert module
        name = module.name.removeprefix(container)
        for was, now in pair_kernels(old.kernels if old else (), new.kernels if new else ()):
            if was and now:
                change = kernels.kernel_change(was, now, summary.rules.tolerances)
                kind = change[0] if change else SAME
            elif was:
                kind = kernels.BROKEN if new and not new.ok else kernels.GONE
            else:
                kind = kernels.MENDED if old and not old.ok else kernels.NEW
            yield KernelRow(name, kind if is_compared else SAME, was, now)
