"""Paths survive expansion whatever they hold, and a check reads the same on every machine."""

import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from ptxprobe.runner import placeholders
from ptxprobe.runner.lit_bridge.grammar import parse_line
from ptxprobe.runner.negation import NOT, NOT_CRASH, split_prefixes

PATHS = st.text(st.sampled_from("a /'\"\\$%*;|é\n"), min_size=1)
SOURCE = placeholders.placeholder("%s")


@settings(max_examples=200)
@given(PATHS, st.sampled_from(["{}", "'{}'", '"{}"', "'a b'{}", '"it\'s {}"']))
def test_a_path_is_one_word_to_us_and_to_a_shell(path, form):
    line = f"cat {form.format(SOURCE)}"
    expected = ["cat", shlex.split(form.format("@"))[0].replace("@", path)]
    [pipeline] = parse_line(line)
    assert [*placeholders.fill_words(pipeline.stages[0].words, lambda _: path, ".")] == expected
    assert shlex.split(placeholders.fill_for_a_shell(line, lambda _: [path])) == expected


def test_a_check_names_no_folder_and_no_version_of_a_program():
    line = (
        f"/usr/bin/python3.11 {SOURCE} | /opt/bin/llc-22 -mcpu=sm_80 -o /dev/null 2>&1 < {SOURCE}"
    )
    written = map(placeholders.as_written, parse_line(line)[0].stages)
    assert [*written] == ["python %s", "llc -mcpu=sm_80 -o /dev/null 2>&1 < %s"]


def test_prefixes_come_in_any_order():
    words = shlex.split("/bin/not env -u A B=2 not --crash env -i C=3 llc -x")
    length, negations, env = split_prefixes(words, {"A": "1"})
    assert (words[length:], negations, env) == (["llc", "-x"], (NOT, NOT_CRASH), {"C": "3"})
