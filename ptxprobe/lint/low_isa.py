"""The rule `low-isa`: LLVM 22 refuses an ISA that is too low for the SM."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from ptxprobe.errors import BadInput
from ptxprobe.lint.branches import tree_of
from ptxprobe.lint.cases import RunLine, Test
from ptxprobe.lint.compilers import CompilerFlags, from_backend
from ptxprobe.lint.dataflow import effects_of
from ptxprobe.lint.findings import Finding, Fix, Rule

_SM = re.compile(r"sm_[0-9]{1,4}[a-z]?")
_PTX_FEATURE = re.compile(r"\+ptx[0-9]{2,4}")


def low_isa_errors(test: Test) -> Iterator[Finding]:
    """An error for each command that asks LLVM for an ISA below the lowest of its SM."""
    for run in test.runs:
        if "+ptx" not in run.text.value or not _may_be_at_fault(run.text.value):
            continue
        codegens = _codegens(run, test.is_cuda)
        is_sole_sm = len({each.header.target for each in codegens}) == 1
        for (target, isa, _), low in codegens:
            if low and isa:
                message = (
                    f"{target} needs PTX ISA {isa}, not {low}; "
                    "LLVM 22 stops here, where older ones raised the ISA"
                )
                old, new = (f"+ptx{each.replace('.', '')}" for each in (low, isa))
                fix = _raised(run, old, new, is_sole_sm)
                yield Finding(run.directive.line, Rule.LOW_ISA, message, fix)


@lru_cache(maxsize=4096)
def _may_be_at_fault(line: str) -> bool:
    """Whether any ISA in `line` is too low for any SM in it. Most lines then need no parsing."""
    pairs = product(set(_SM.findall(line)), set(_PTX_FEATURE.findall(line)))
    return any(from_backend(sm, [feature], None, False).low_isa for sm, feature in pairs)


def _codegens(run: RunLine, is_cuda: bool) -> list[CompilerFlags]:
    try:
        expansions = tree_of(run.text, run.directive.line).expansions
    except BadInput:
        return []
    effects = (e for each in expansions for e in effects_of(each.command.strip(), is_cuda) or ())
    return list(dict.fromkeys(effect for effect in effects if isinstance(effect, CompilerFlags)))


def _raised(run: RunLine, old: str, new: str, is_sole_sm: bool) -> Fix:
    """Ask for the ISA that older LLVMs gave. It is advice where `old` may serve another SM too."""
    uses = [use for use in _PTX_FEATURE.finditer(run.text.value) if use[0] == old]
    if not is_sole_sm or any(run.own_offset(use.start() + 1) is None for use in uses):
        return Fix(new)
    return Fix(new, tuple(e for use in uses for e in run.text.cut(*use.span()).replaced_by(new)))
