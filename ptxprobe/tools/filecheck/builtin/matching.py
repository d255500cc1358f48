"""The package's Matcher, with LLVM's rules for where each directive may match."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Sequence

from filecheck.error import CheckError
from filecheck.finput import FInput, InputRange
from filecheck.matcher import Matcher
from filecheck.ops import CheckOp
from filecheck.options import Options

from ptxprobe.errors import BadInput
from ptxprobe.tools.filecheck.builtin import check_file
from ptxprobe.tools.filecheck.builtin.check_file import CheckOptions
from ptxprobe.tools.filecheck.builtin.search import UNDEFINED, Found, search
from ptxprobe.values.outcome import MISTAKE, Fault, Outcome

_LINES_SHOWN = 12
_COLUMNS_SHOWN = 200
_LINE_BREAKS = {"NEXT": 1, "EMPTY": 1, "SAME": 0}


def check(settings: CheckOptions, checks: bytes, content: bytes) -> Outcome:
    """Hold an input against a check file.

    Status 1 and a report for a mismatch. Raises BadInput for misuse.
    """
    ops = check_file.read(check_file.canonical(settings.check_file, checks, settings), settings)
    if not content and not settings.allow_empty:
        raise BadInput(f"'{settings.input_file}' is empty")
    matcher = _Matcher(settings, check_file.canonical(settings.input_file, content, settings))
    try:
        matcher.check_all(ops)
    except CheckError as error:
        report = matcher.explain(error)
        is_mistake = error.message.startswith(UNDEFINED)
        fault = Fault(MISTAKE, report.partition("\n")[0], error.message) if is_mistake else None
        return Outcome(1, stderr=report.encode("latin-1"), fault=fault)
    return Outcome(0)


class _Matcher(Matcher):  # type: ignore[misc]
    """Matches directives in turn, by LLVM's rules.

    `file.range` is what is left of the present CHECK-LABEL block.
    """

    def __init__(self, settings: CheckOptions, text: str) -> None:
        options = Options(settings.check_file, variables=dict(settings.definitions))
        super().__init__(options, FInput(settings.input_file, text), ())
        self.settings = settings
        self.note: tuple[str, int | None] = ("scanning from here", None)

    def check_all(self, ops: Sequence[CheckOp]) -> None:
        first, size = 0, len(self.file.content)
        self.file.range = InputRange(0, size)
        for last, op in enumerate(ops):
            if op.name == "LABEL":
                # A block ends with the next label, which the checks before it must leave alone.
                end = self.file.range.end = self.expect(op, self.file.range.start).end
                self.check_block(ops[first : last + 1])
                first, self.file.range = last + 1, InputRange(end, size)
                if self.settings.enable_var_scope:
                    self.purge_variables()
        self.check_block(ops[first:])
        self.check_nots(size)

    def check_block(self, ops: Sequence[CheckOp]) -> None:
        for name, group in itertools.groupby(ops, key=lambda op: op.name):
            if name == "DAG":
                self.check_dags(list(group))
                continue
            for op in group:
                (self.enqueue_not if name == "NOT" else self.match_eventually)(op)

    def match_eventually(self, op: CheckOp) -> None:
        start = self.file.range.start
        found = self.expect(op, start)
        end = found.end
        for _ in range(getattr(op, "count", 1) - 1):
            end = self.expect(op, end).end
        # The match of CHECK-EMPTY takes in the line break before it.
        begin = found.start + (op.name == "EMPTY")
        if op.name in _LINE_BREAKS and self.line_breaks(start, begin) != _LINE_BREAKS[op.name]:
            self.note = ("the match is here", begin)
            where = "same line as" if op.name == "SAME" else "line after"
            raise CheckError(f"is not on the {where} the previous match", op)
        self.check_nots(begin)
        self.file.range.start = end

    def check_dags(self, ops: Sequence[CheckOp]) -> None:
        """Match a group of CHECK-DAGs. Each takes the first match that overlaps no earlier one."""
        taken: list[tuple[int, int]] = []
        if self.settings.allow_deprecated_dag_overlap:
            matches = [self.expect(op, self.file.range.start) for op in ops]
            taken, ops = [(min(m.start for m in matches), max(m.end for m in matches))], ()
        for op in ops:
            start, index = self.file.range.start, 0
            while True:
                found = self.expect(op, start)
                index = bisect.bisect_right(taken, found.start, index, key=lambda span: span[1])
                if index == len(taken) or found.end <= taken[index][0]:
                    break
                start, index = taken[index][1], index + 1
            taken.insert(index, (found.start, found.end))
        self.check_nots(taken[0][0])
        self.file.range.start = taken[-1][1]

    def check_nots(self, end: int) -> None:
        for op in self.ctx.negative_matches_stack:
            if found := self.find(op, self.file.range.start, end):
                self.note = ("found here", found.start)
                raise CheckError("excluded string found in input", op)
        self.ctx.negative_matches_stack.clear()

    def expect(self, op: CheckOp, start: int) -> Found:
        if not (found := self.find(op, start, self.file.range.end)):
            self.file.range.start = start
            raise CheckError("expected string not found in input", op)
        self.ctx.live_variables.update(found.captured)
        return found

    def find(self, op: CheckOp, start: int, end: int) -> Found | None:
        variables, text = self.ctx.live_variables, self.file.content
        return search(op, variables, text, start, end, self.settings.ignore_case)

    def line_breaks(self, start: int, end: int) -> int:
        between = self.file.content[start:end].replace("\r\n", "\n").replace("\n\r", "\n")
        return int(between.count("\n") + between.count("\r"))

    def explain(self, error: CheckError) -> str:
        op, text = error.op, self.file.content
        note, at = self.note
        at = self.file.range.start if at is None else at
        line, line_start = text.count("\n", 0, at) + 1, text.rfind("\n", 0, at) + 1
        values = self.ctx.live_variables
        names = dict.fromkeys(getattr(uop, "variable", "") for uop in op.uops)
        shown = text[line_start:].split("\n", _LINES_SHOWN)[:_LINES_SHOWN]
        lines = [
            f"{self.settings.check_file}:{op.source_line}: error: {op.check_name}: {error.message}",
            op.check_line_repr(),
            *(f'note: with "{name}" equal to "{values[name]}"' for name in names if name in values),
            f"{self.file.fname}:{line}:{at - line_start + 1}: note: {note}",
            *(f"{number:6}: {row[:_COLUMNS_SHOWN]}" for number, row in enumerate(shown, line)),
        ]
        return "".join(f"{row.rstrip()}\n" for row in lines)
