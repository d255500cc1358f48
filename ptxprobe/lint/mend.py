"""Which guard to change or add, and the edits that do it."""

from __future__ import annotations

import re
from functools import lru_cache

from ptxprobe.lint import toolkit_sets
from ptxprobe.lint.branches import Guard
from ptxprobe.lint.cases import Case, Run
from ptxprobe.lint.conditions import all_of, can_hold, conjuncts, is_ours, literals, written
from ptxprobe.lint.findings import Fix
from ptxprobe.lint.needs import Arch, Needs, with_arch, works_on
from ptxprobe.lint.reading import Reading
from ptxprobe.lint.rewrite import Keep, common_terms, joint_terms, rewritten
from ptxprobe.lint.source import insertion
from ptxprobe.lint.toolkit_sets import NO_PTXAS
from ptxprobe.values.target import nearest_arch

_ONLY_OUR_WORDS = re.compile(r"(?:ptxas|sm|isa|ptr|[0-9]+[af]?|[\W_])++", re.IGNORECASE)
_END_OF_COMMAND = re.compile(r"\s*(?:[|;]|&&|%\}|%if |\Z)")


def holder(reading: Reading, case: Case) -> Guard | None:
    """The guard whose job it is to say where `case` works; None if it needs one of its own."""
    if case.word.within:
        guard, truth = case.word.within[-1]
        # To narrow a foreign choice would send toolkits down its `%else`.
        is_free = len(guard.branches) == 1 or _is_about_us(guard)
        return guard if truth and is_free else None
    required = [guard for guard, truth in reading.test.gate if truth and _is_about_us(guard)]
    if not required:
        return None
    others = ~works_on(with_arch(case.needs))
    stops_others = any(works_on(with_arch(needs)) & others for needs in reading.needs)
    if stops_others and not _readers(reading, case):
        return None
    return next((guard for guard in required if reading.is_misworded(guard)), required[-1])


def reworded(reading: Reading, guard: Guard) -> Fix | None:
    """For a guard with a wrong name or bad syntax."""
    if guard.fault and not _ONLY_OUR_WORDS.fullmatch(guard.text.value):
        return None
    if fix := _refitted(reading, guard):
        return fix
    if guard.fault:
        return None
    text = written(reading.meant(guard))
    is_guess = any(fault.is_guess for fault in reading.name_faults[guard])
    return Fix(text, () if is_guess else guard.text.replaced_by(text))


def revived(reading: Reading, guard: Guard) -> Fix | None:
    """For a guard that is never true."""
    fix = _refitted(reading, guard)
    return fix if fix and any(works_on(with_arch(c.needs)) for c in _held(reading, guard)) else None


def tightened(reading: Reading, case: Case) -> Fix | None:
    """For a command that runs where it cannot work."""
    if guard := holder(reading, case):
        return _refitted(reading, guard)
    terms = joint_terms(case.needs)
    if terms is None or _readers(reading, case):
        return None
    text, condition = case.run.directive.text, " && ".join(terms or ["ptxas"])
    start, end = 0, len(text.value)
    if case.word.within:
        guard, truth = case.word.within[-1]
        text, (start, end) = case.run.text, guard.branches[not truth]
        if text is not case.run.directive.text or not _is_whole_command(case):
            return Fix(condition)
    body = text.stripped(start, end)
    opening = insertion(body.offset(0), f"%if {condition} %{{ ")
    return Fix(condition, (opening, insertion(body.offset(len(body.value) - 1) + 1, " %}")))


def added_arch(reading: Reading, case: Case) -> Fix:
    text, flag = case.run.text, f"-arch={with_arch(case.needs).arch}"
    offset, alike = case.word_end, reading.by_word[case.word_end]
    variants = [other for other in alike if other.place == case.place]
    if any(other.needs.module.target != case.needs.module.target for other in variants):
        return Fix(flag)
    if any(other.needs.arch is not Arch.DEFAULT and _is_live(reading, other) for other in variants):
        return Fix(flag)
    if not _is_in(case.run, offset):
        # The word comes from a DEFINE, whose other uses may be for other SMs.
        ending = _END_OF_COMMAND.search(text.value, case.word.end)
        use = text.offset(ending.start() if ending else case.word.end)
        if _is_in(case.run, use):
            offset = use
        elif len({(other.needs.module.target, other.needs.arch) for other in alike}) > 1:
            return Fix(flag)
    elif text.value[case.word.end : case.word.end + 1] in ("'", '"'):
        offset += 1
    return Fix(flag, (insertion(offset, f" {flag}"),))


def way_out(reading: Reading, guard: Guard) -> str:
    """The end of a message, where no guard can help but another `-arch` would."""
    return next(filter(None, (_other_arch(case.needs) for case in _held(reading, guard))), "")


@lru_cache(maxsize=1024)
def _other_arch(needs: Needs) -> str:
    takers = toolkit_sets.members(works_on(needs._replace(arch=Arch.NEAREST)))
    target, oldest = needs.module.target, next(takers, None)
    if not (target and oldest) or works_on(needs):
        return ""
    arch = str(nearest_arch(target, oldest.sms))
    where = toolkit_sets.described(works_on(needs._replace(arch=arch)))
    return f"; with -arch={arch} the command would work on {where}"


@lru_cache(maxsize=8)  # Every command under a REQUIRES asks for the same.
def _refitted(reading: Reading, guard: Guard) -> Fix | None:
    """`guard`, saying what its commands need in place of what it says of ptxas now."""
    governed = reading.governed_by(guard)
    held = [case for case in _held(reading, guard) if case.must_assemble]
    is_seen_through = all(case.must_assemble and not case.blind_spot for case in governed)
    if held:
        live = [case for case in held if len(held) > 1 and _is_live(reading, case)]
        terms = joint_terms(*(case.needs for case in live or held))
    elif governed and is_seen_through and not guard.argument and not guard.fault:
        terms = common_terms(*(case.needs for case in governed))
    else:
        return None
    # A reader must not outrun the writer of its input.
    writers = [writer for case in held for writer, _ in case.content.writer if writer is not guard]
    may_loosen = is_seen_through and all(
        reading.is_misworded(writer) or writer.condition == "ptxas" for writer in writers
    )
    if terms is None or (guard.fault and not may_loosen):
        return None
    faults = reading.name_faults.get(guard, ())
    for keep in (Keep.EXTRAS, Keep.FOREIGN) if may_loosen else (Keep.ALL,):
        condition = rewritten("ptxas" if guard.fault else guard.condition, faults, terms, keep)
        if can_hold((condition,)) or not all(works_on(with_arch(case.needs)) for case in held):
            break
    else:
        return None  # Its commands share no toolkit.
    for case in held:
        if reading.without_input(case, (*reading.along(case.path), condition)) & ~NO_PTXAS:
            parts = (*conjuncts(condition), *conjuncts(reading.input_of(case) or "ptxas"))
            condition = all_of(dict.fromkeys(parts))
    if condition == guard.condition:
        return None
    text, guesses = written(condition), {f.meant for f in faults if f.is_guess} - {"ptxas", *terms}
    if guesses and any(name in guesses for name, _ in literals(condition)):
        return Fix(text)
    readers = (other for case in held for run in _readers(reading, case) for other in run.guards)
    alike = {g.text: None for g in (guard, *readers) if g.condition == guard.condition}
    return Fix(text, tuple(edit for each in alike for edit in each.replaced_by(text)))


def _held(reading: Reading, guard: Guard) -> list[Case]:
    twins = reading.twins[guard.text]
    cases = (case for twin in twins for case in reading.governed_by(twin))
    return [case for case in cases if holder(reading, case) in twins]


def _readers(reading: Reading, case: Case) -> list[Run]:
    """The later RUN lines that use what ptxas wrote, and so must run where it does."""
    output = case.call.output or ""
    if not output.startswith("%"):
        return []
    use = re.compile(rf"(?<!-o )(?<!> ){re.escape(output)}(?![\w.-])")
    return [
        r for r in reading.test.runs if r.directive.line > case.line and use.search(r.text.value)
    ]


def _is_about_us(guard: Guard) -> bool:
    if guard.fault:
        return "ptxas" in guard.text.value
    return any(is_ours(name) or name.startswith("gpu") for name, _ in literals(guard.condition))


def _is_live(reading: Reading, case: Case) -> bool:
    return bool(can_hold(reading.of(case)) & toolkit_sets.every())


def _is_in(run: Run, offset: int) -> bool:
    own = run.directive.text
    return own.offset(0) <= offset <= own.offset(len(own.value))


def _is_whole_command(case: Case) -> bool:
    """Whether the branch can vanish without leaving half a pipeline behind."""
    return case.run.text.value.lstrip().startswith("%if ") and all(
        case.run.text.value[guard.branches[-1][1] + 2 :].lstrip()[:2] in ("", "%}")
        for guard, _ in case.word.within
    )
