"""FOR-EACH templates, judged once for each variant that each toolkit would run."""

from __future__ import annotations

from collections.abc import Callable

from ptxprobe.errors import BadInput
from ptxprobe.lint import conditions, toolkit_sets
from ptxprobe.lint.findings import Finding, Fix, PtxasCommand, Review, Rule
from ptxprobe.lint.names import Releases, faults_in
from ptxprobe.lint.source import decoded
from ptxprobe.lint.toolkit_sets import Toolkits, described
from ptxprobe.lit import variants

Judge = Callable[[bytes, Toolkits], Review]

_PER_VARIANT = (Rule.TOO_WEAK, Rule.MISSING_ARCH, Rule.LOW_ISA)


def review_template(content: bytes, scope: Toolkits, judge: Judge) -> Review:
    """Review a template, by having `judge` review filled-in copies. No finding has edits."""
    line = content.count(b"\n", 0, content.index(variants.KEYWORD)) + 1
    example = variants.example(None)
    sample = judge(example.fill(content), scope)
    # A guard that is false for one variant is what a template is for.
    findings = [f for f in sample.findings if f.rule not in (*_PER_VARIANT, Rule.NEVER_TRUE)]
    try:
        axis, condition = variants.directive(content) or ("sm", "true")
        parsed = conditions.parse(decoded(example.fill(condition.encode())))
    except BadInput as error:
        return Review(sample.file, (Finding(line, Rule.SYNTAX, str(error)),))
    own = faults_in(parsed, Releases.OR_LATER)
    findings += [Finding(line, f.rule, f.message, is_error=bool(f.meant)) for f in own]

    takers = _takers(axis, condition, scope)
    if not takers and not own:
        message = f"the condition leaves no variant on any of {described(scope)}"
        findings.append(Finding(line, Rule.NEVER_TRUE, message))
    failures: dict[tuple[int, Rule], Finding] = {}
    runs_on = [0] * len(sample.commands)
    for variant, toolkits in takers.items():
        review = judge(variant.fill(content), toolkits)
        for at, command in enumerate(review.commands[: len(runs_on)]):
            runs_on[at] |= command.runs_on
        for finding in review.findings:
            if finding.rule in _PER_VARIANT:
                message = f"for {variant.name}, {finding.message}"
                first = failures.setdefault(finding[:2], finding._replace(message=message))
                failures[finding[:2]] = first._replace(toolkits=first.toolkits | finding.toolkits)
    advice = (f._replace(fix=f.fix and Fix(f.fix.text)) for f in (*findings, *failures.values()))
    commands = zip(sample.commands, runs_on, strict=True)
    return Review(
        sample.file,
        tuple(sorted(advice, key=lambda finding: finding.line)),
        tuple(PtxasCommand(each.line, toolkits, each.blind_spot) for each, toolkits in commands),
    )


def _takers(axis: str, condition: str, scope: Toolkits) -> dict[variants.Variant, Toolkits]:
    """Each variant, with the toolkits that can run it for some values of the foreign features."""
    takers: dict[variants.Variant, Toolkits] = {}
    for bit, toolkit in toolkit_sets.each():
        for variant in variants.AXES[axis](toolkit) if bit & scope else ():
            filled = conditions.parse(decoded(variant.fill(condition.encode())))
            if conditions.can_hold((filled,)) & bit:
                takers[variant] = takers.get(variant, 0) | bit
    return takers
