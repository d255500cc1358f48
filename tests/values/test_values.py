import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ptxprobe
from ptxprobe import BadInput, Target, Version
from ptxprobe.ptx.header import Header, parse_header
from ptxprobe.tools.ptxas import listings
from ptxprobe.tools.ptxas.trials import run_probes, trial
from ptxprobe.values.outcome import Outcome
from ptxprobe.values.spans import spans
from ptxprobe.values.target import goes_to, nearest_arch
from support import toolkit

targets = st.builds(
    lambda number, suffix: Target(f"sm_{number}{suffix}"),
    st.integers(10, 200),
    st.sampled_from(["", "a", "f"]),
)
isas = st.builds(lambda a, b: Version(f"{a}.{b}"), st.integers(1, 12), st.integers(0, 12))
gaps = st.lists(
    st.sampled_from(
        [" ", "\t", "\n", "\r\n", "// .target sm_10 é\n", "/* .version 1.0\n */", "/**/ "]
    ),
    min_size=1,
    max_size=4,
).map("".join)


def test_versions_and_targets_sort_by_number():
    assert sorted(map(Version, ["12.10", "9.0", "12.4"])) == ["9.0", "12.4", "12.10"]
    assert Version("12.4.131") >= "9.0"
    assert sorted(map(Target, ["sm_100", "sm_90a", "sm_90"])) == ["sm_90", "sm_90a", "sm_100"]
    assert pickle.loads(pickle.dumps(Target("sm_90a"))).number == 90


@pytest.mark.parametrize("text", ["", "sm_", "sm90", "sm_90ab", "sm_a", "compute_90", "sm_٩٠"])
def test_a_target_must_be_well_formed(text):
    with pytest.raises(ValueError):
        Target(text)


@given(isas, targets, st.sampled_from([None, 32, 64]), st.booleans(), st.data())
def test_a_header_survives_any_spacing_and_comments(isa, target, size, debug, data):
    tokens = [".version", isa, ".target", target]
    tokens += [",", "debug"] if debug else []
    tokens += [".address_size", str(size)] if size else []
    text = "".join(data.draw(gaps) + token for token in [*tokens, ".entry", "k"])
    assert parse_header(text.encode("latin-1")) == Header(isa, target, size)


@given(st.sampled_from([b"", b".version ", b".version 8.0 .target "]), st.binary(max_size=40))
def test_any_other_bytes_give_a_header_or_a_plain_error(start, rest):
    try:
        header = parse_header(start + rest)
    except BadInput as error:
        assert "\n" not in str(error)
    else:
        assert parse_header(str(header).encode()) == header


@given(st.sets(targets, min_size=1), st.sets(targets))
def test_only_the_gpu_name_option_counts_in_help(allowed, elsewhere):
    default = min(allowed)
    others = ",".join(f"'{sm}'" for sm in elsewhere)
    values = ",\n".join(f"'compute_{sm[3:]}','{sm}'" for sm in allowed)
    text = f"--a\n {others}\n--gpu-name <x>\n like sm_13: {values}.\n Default value: '{default}'."
    assert listings.targets_in_help(f"{text}\n--b\n {others}") == (allowed, default)


@given(st.sets(targets), st.sampled_from(["", "sm_", "compute_"]), st.sampled_from([" ", "\r\n"]))
def test_a_listing_is_read_in_each_spelling(sms, prefix, gap):
    assert listings.targets_in_listing(gap.join(prefix + sm[3:] for sm in sms)) == sms


@pytest.mark.parametrize("release", ["12.9", "13.5"])
def test_the_plain_a_and_f_rules_are_those_of_the_real_ptxas(release):
    report = ptxprobe.probe(toolkit(release))
    sources = map(Target, ["sm_90a", "sm_100f", "sm_101", "sm_101a", "sm_101f", "sm_120f"])
    pairs = [(target, arch) for target in sources for arch in report.sms if arch.number >= 90]
    jobs = [trial(report.path, Header(report.isas[-1], t, 64), arch) for t, arch in pairs]
    assert [outcome.ok for outcome in run_probes(jobs)] == [goes_to(*pair) for pair in pairs]


def test_the_nearest_arch_prefers_the_name_itself():
    arches = list(map(Target, ["sm_75", "sm_100", "sm_100f", "sm_103", "sm_110", "sm_110a"]))
    expected = {"sm_70": "sm_75", "sm_100f": "sm_100f", "sm_101": "sm_110", "sm_90a": None}
    assert {name: nearest_arch(Target(name), arches) for name in expected} == expected


@pytest.mark.parametrize(
    ("status", "ending", "rejected"),
    [
        (255, "exited with status 255", True),
        (4294967295, "exited with status 4294967295", True),
        (0xC0000005, "crashed (0xC0000005)", False),
        (-11, "crashed (SIGSEGV)", False),
        (139, "crashed (SIGSEGV)", False),
    ],
)
def test_a_crash_is_told_from_a_rejection(status, ending, rejected):
    assert (Outcome(status).ending, Outcome(status).rejected) == (ending, rejected)


def test_spans_join_neighbours_only():
    assert spans({"a", "b", "c", "e"}, "abcdef") == "a-c, e"


@pytest.mark.parametrize(
    ("said", "is_breakdown"),
    [
        ("ptxas fatal   : Memory allocation failure", True),
        ("ptxas fatal   : In function 'k': Internal compiler error.", True),
        ("ptxas a.ptx, line 1; fatal   : Missing .version in file 'out of memory.ptx'", False),
        ("ptxas out of memory.ptx, line 6; error   : Unknown symbol 'x'", False),
    ],
)
def test_a_breakdown_is_told_from_the_users_own_names(said, is_breakdown):
    assert listings.broke_down(said) == is_breakdown
