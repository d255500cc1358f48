"""lint reads a test with parsers of its own, which keep positions. They must agree with lit's."""

import itertools
import re

from hypothesis import given
from hypothesis import strategies as st
from lit import ShCommands, ShUtil, TestRunner
from lit.BooleanExpression import BooleanExpression

from ptxprobe.errors import BadInput
from ptxprobe.lint import conditions, files, toolkit_sets
from ptxprobe.lint.branches import tree_of
from ptxprobe.lint.coverage import coverage_of
from ptxprobe.lint.findings import PtxasCommand, Rule
from ptxprobe.lint.script_lines import Definitions, directives_in
from ptxprobe.lint.shell import stages_in
from ptxprobe.lint.source import Text

FOREIGN = ("a", "b")
FOREIGN_SETS = [set(c) for size in range(3) for c in itertools.combinations(FOREIGN, size)]
OURS = ("ptxas", "ptxas-sm_70", "ptxas-isa-8.3", "ptxas-ptr32", "true", "false")


def expressions(names):
    def compound(inner):
        pair = st.tuples(inner, st.sampled_from([" && ", "||"]), inner).map("".join)
        return pair | inner.map("!{}".format) | inner.map("( {})".format)

    return st.recursive(st.sampled_from(names), compound, max_leaves=6)


def conditionals(inner):
    then = st.builds("%if {} %{{{}%}}".format, expressions(FOREIGN), inner)
    both = st.builds("{} %else %{{{}%}}".format, then, inner)
    return then | both | st.lists(inner, max_size=3).map(" ".join)


commands = st.recursive(st.sampled_from(["x", " y |", "%{d}", "%s"]), conditionals, max_leaves=6)


@given(expressions(OURS + FOREIGN))
def test_a_guard_can_hold_just_where_lit_finds_it_true(text):
    condition = conditions.parse(text)
    worlds = [(toolkit_sets.NO_PTXAS, set()), *((b, t.features) for b, t in toolkit_sets.each())]
    expected = sum(
        bit
        for bit, features in worlds
        if any(BooleanExpression.evaluate(text, {*OURS} & features | f) for f in FOREIGN_SETS)
    )
    assert conditions.can_hold((condition,)) == expected
    assert conditions.can_hold((conditions.parse(conditions.written(condition)),)) == expected


@given(commands, st.sampled_from(["\n", "\r\n", " \t\n"]), st.data())
def test_a_script_expands_as_in_lit(tmp_path_factory, command, ending, data):
    cut = data.draw(st.integers(0, len(command)))
    lines = ["; DEFINE: %{d} = one \\", "; DEFINE:two", f"# RUN: {command[:cut]}\\"]
    lines += ["REQUIRES: a", f"RUN:{command[cut:]} .", "REDEFINE: %{d} = 3", "RUN: %{d}", "END."]
    content = ending.join([*lines, "RUN: never"])
    path = tmp_path_factory.getbasetemp() / "expands.txt"
    path.write_bytes(content.encode())

    definitions, trees = Definitions(), []
    for directive in directives_in(content):
        if directive.keyword == "RUN":
            text = definitions.expand(directive.text)
            pairs = ((char, text.offset(at)) for at, char in enumerate(text.value))
            assert all(char == " " or content[offset] == char for char, offset in pairs)
            trees.append(tree_of(text, directive.line))
        elif directive.keyword != "REQUIRES":
            assert not definitions.add(directive)
    for features in FOREIGN_SETS:
        script = TestRunner._parseKeywords(str(path))["RUN:"]
        theirs = TestRunner.applySubstitutions(script, [], features)
        ours = [
            each.command.split()
            for tree in trees
            for each in tree.expansions
            if all(BooleanExpression.evaluate(g.text.value, features) == v for g, v in each.path)
        ]
        assert ours == [re.fullmatch(TestRunner.kPdbgRegex, line)[2].split() for line in theirs]


@given(st.lists(st.sampled_from(["%if ", "a ", "%{", "%}", " %else ", "x"]), max_size=9))
def test_what_lit_cannot_expand_is_refused(pieces):
    text = "".join(pieces).strip()
    try:
        tree = tree_of(Text.at(0, text), 1)
    except BadInput:
        return
    if not any(guard.fault for guard in tree.guards):
        assert "%if " not in TestRunner.applySubstitutions([text], [], {"a"})[0]


words = st.lists(
    st.sampled_from(["a", "-o=%t", "2x", "'b |c'", '"d \\" ;"', "e\\ f"]),
    min_size=1,
    max_size=2,
).map("".join)
redirects = st.builds("{}{}".format, st.sampled_from(["<", "< ", ">", ">> ", "2>", "2>&"]), words)
stages = st.builds(lambda first, rest: " ".join([first, *rest]), words, st.lists(words | redirects))
operators = st.sampled_from(["|", " | ", " && ", "||", " ; "])


def stages_by_lit(parsed, operator=""):
    if isinstance(parsed, ShCommands.Seq):
        return stages_by_lit(parsed.lhs, operator) + stages_by_lit(parsed.rhs, parsed.op)
    return [
        (
            "|" if at else operator,
            command.args,
            {"".join(map(str, reversed(sign))): name for sign, name in command.redirects},
        )
        for at, command in enumerate(parsed.commands)
    ]


@given(stages, st.lists(st.tuples(operators, stages), max_size=3))
def test_a_command_has_the_stages_that_lit_finds_and_each_knows_its_place(first, rest):
    command = first + "".join(operator + stage for operator, stage in rest)
    found = stages_in(command)
    ours = [(stage.operator, stage.words, stage.redirects) for stage in found]
    assert ours == stages_by_lit(ShUtil.ShParser(command).parse())
    assert [command[s.start : s.end] for s in found] == [first, *(stage for _, stage in rest)]


SCRAPS = [
    *("\n; RUN: ", "\nREQUIRES: ", "\nDEFINE: %{d} = ", "%{d} ", "\\", "%if ", " %{ ", " %} "),
    *("%else", "ptxas", "ptxas-11.0", " && ", "!", "(", ",", " | ", "<", "> %t ", "'", '"', "\xe9"),
    *("llc -mtriple=nvptx ", "-mcpu=sm_70 ", "%ptxas-verify ", "%gpu-run ", "-arch", "not ", "#"),
    *("-arch=sm_70 ", "ptxas-sm_70", "-march=nvptx ", "-mattr=+ptx32 ", "sh -c ", " ; ", "-o %t "),
    *("mlir-opt --gpu-lower-to-nvvm-pipeline ", "%clang --offload-arch=sm_90 %s ", "timeout "),
]


@given(st.lists(st.sampled_from(SCRAPS), max_size=25))
def test_any_scraps_are_reviewed_and_mending_settles(scraps):
    content = "".join(["; RUN: ", *scraps]).encode("latin-1")
    criteria = files.Criteria(toolkit_sets.every(), requested=frozenset(Rule))
    mended, _ = files.mend("test.ll", content, criteria)
    assert mended.count(b"\n") == content.count(b"\n")
    assert files.mend("test.ll", mended, criteria)[0] == mended


@given(st.lists(st.integers(0, 63), max_size=8))
def test_the_smallest_set_runs_every_command_and_no_smaller_one_does(sets):
    wanted = [toolkits << 1 for toolkits in sets]
    coverage = coverage_of([PtxasCommand(1, toolkits) for toolkits in wanted], 63 << 1)
    chosen = toolkit_sets.where(lambda toolkit: toolkit.version in coverage.smallest_set)
    covers = [c << 1 for c in range(64) if all(c << 1 & each for each in wanted if each)]
    assert chosen in covers
    assert chosen.bit_count() == min(cover.bit_count() for cover in covers)
    assert coverage.never_run == sets.count(0)
