"""lint's verdicts on generated tests, against what lit, llc and real toolkits make of them.

PTXPROBE_TEST_LINT_SAMPLES=2000 runs a wider sample, drawn from more SMs and ISAs.
"""

import os
import random
import re
import subprocess
from functools import cache

import pytest
from lit import ShUtil, TestRunner
from lit.BooleanExpression import BooleanExpression

import ptxprobe
import support
from ptxprobe import atlas
from ptxprobe.lint import files, options, toolkit_sets
from ptxprobe.lint.command_line import CommandLine
from ptxprobe.lint.compilers import from_llc
from ptxprobe.lint.findings import Rule
from ptxprobe.ptx.header import parse_header
from ptxprobe.tools.call import Call
from support import call_tool

SAMPLES = int(os.environ.get("PTXPROBE_TEST_LINT_SAMPLES", "0"))
# Each SM with the ISAs to ask llc for; None leaves it to llc.
TARGETS = {"sm_50": [None], "sm_70": [None, 82], "sm_90": [None, 83], "sm_100a": [None]}
if SAMPLES:
    TARGETS |= {
        None: [None, 75],
        "sm_35": [None, 90],
        "sm_53": [None],
        "sm_75": [None, 90],
        "sm_80": [70, 81],
        "sm_88": [None],
        "sm_90a": [None, 85],
        "sm_100f": [None],
        "sm_101a": [None, 90],
        "sm_110": [None],
        "sm_120": [None, 88],
    }
WRONG_NAMES = ["ptxas-11.0", "ptxas-12.8", "ptxas && !ptxas-12.0", "ptxas-12.7", "ptxas-sm90"]
BODY = "define void @f(ptr %p) {\n  store i32 1, ptr %p\n  ret void\n}\n"


@cache
def toolkits():
    found = {v.release: path for v, path in support.INSTALLED.items()}
    known = {r: ptxprobe.probe(path) for r, path in found.items() if r in atlas.releases()}
    if len(known) < 2:
        support.missing("needs `ptxprobe install --all`")
    return known


@cache
def llc(arguments, ir):
    if folder := os.environ.get("PTXPROBE_TEST_LLVM"):
        command = [os.path.join(folder, "llc"), *arguments]
        return subprocess.run(command, input=ir, capture_output=True, check=True).stdout
    outcome = call_tool("llc", Call(arguments, ir))
    assert outcome.ok, outcome.text
    return outcome.stdout


@cache
def assembles(release, arguments, ptx):
    command = [toolkits()[release].path, "-c", "-", "-o", os.devnull, *arguments]
    return subprocess.run(command, input=ptx, capture_output=True).returncode == 0


def assemblies(path, features):
    """Each ptxas command that lit would run with `features`: its line, options and input."""
    parsed = TestRunner._parseKeywords(str(path))

    def values(keyword):
        return [BooleanExpression.evaluate(each, features) for each in parsed[keyword] or ()]

    if not all(values("REQUIRES:")) or any(values("UNSUPPORTED:")):
        return
    written = {"%s": re.sub(rb"(?m)^;.*\n", b"", path.read_bytes())}
    for line in TestRunner.applySubstitutions(parsed["RUN:"], [], features):
        label, command = re.fullmatch(TestRunner.kPdbgRegex, line).groups()
        data = None
        for stage in ShUtil.ShParser(command).parse().commands if command.strip() else ():
            redirects = {operator[0]: name for operator, name in stage.redirects}
            data = written[redirects["<"]] if "<" in redirects else data
            if stage.args[0] == "llc":
                data = llc(tuple(stage.args[1:]), data)
            else:
                yield int(label.split()[-1]), tuple(stage.args[1:]), data
            if ">" in redirects:
                written[redirects[">"]] = data


def runs(path):
    """(line, release) -> whether it passes, whatever the foreign feature `asserts` is."""
    results = {}
    for release, toolkit in toolkits().items():
        for foreign in ((), ("asserts",)):
            quick = {name for name in toolkit.features if "-has-" not in name}
            for line, arguments, ptx in assemblies(path, {*quick, *foreign}):
                passes = assembles(release, arguments, ptx)
                results[line, release] = results.get((line, release), True) and passes
    return results


class Generator(random.Random):
    def guard(self, sm, isa, bits):
        right = [f"ptxas-{sm}"] * bool(sm) + ["ptxas-ptr32"] * (bits == 32)
        right += [f"ptxas-isa-{isa // 10}.{isa % 10}"] if isa else []
        other = ["ptxas-sm_70", "ptxas-sm_90", "ptxas-isa-8.1", "ptxas-isa-8.8", "ptxas-ptr32"]
        other += ["ptxas-ge-12.4", "!ptxas-ge-13.0", "!ptxas-sm_100", "asserts", "!asserts"]
        kind = self.random()
        if kind < 0.12:
            return self.choice(WRONG_NAMES)
        terms = [term for term in right if kind < 0.6 or self.random() < 0.5]
        terms += self.sample(other, self.choice([0, 0, 0, 1]))
        terms += [f"({' || '.join(self.sample(other, 2))})"] * (self.random() < 0.15)
        return " && ".join(
            terms if any(t.startswith("ptxas") for t in terms) else ["ptxas", *terms]
        )

    def command(self, ir_bits):
        sm = self.choice(list(TARGETS))
        isa = self.choice(TARGETS[sm])
        bits = self.choice([64, 64, 64, 64, 32]) if SAMPLES or not isa else 64
        triple = "nvptx64" if bits == 64 else "nvptx"
        spell = self.choice(["-{}={}", "--{}={}", "-{} {}"] if SAMPLES else ["-{}={}"]).format
        options = [] if bits == ir_bits else [spell("mtriple", triple)]
        options += [spell("mcpu", sm)] if sm else []
        options += [spell("mattr", f"+ptx{isa}")] if isa else []
        ptxas = ["%ptxas-verify"]
        if sm and self.random() < 0.75:
            forms = ["-arch={}", "-arch {}", "--gpu-name {}", "--gpu-name={}"]
            ptxas.append(self.choice(forms if SAMPLES else forms[:1]).format(sm))
        ptxas += ["-m32"] * (SAMPLES > 0 and bits == 32 and self.random() < 0.3)
        return " ".join(["llc < %s", *options]), " ".join(ptxas), self.guard(sm, isa, bits)

    def directives(self, ir_bits, name):
        make, check, guard = self.command(ir_bits)
        second_make, second_check, second_guard = self.command(ir_bits)
        piped, second = f"{make} | {check}", f"{second_make} | {second_check}"
        guarded_second = f"%if {second_guard} %{{ {second} %}}"
        return self.choice(
            [[f"RUN: %if {guard} %{{ {piped} %}}"]] * 4
            + [
                [f"RUN: %if {guard} %{{ \\", f"RUN:   {make} \\", f"RUN:   | {check} %}}"],
                [f"RUN: {make} > %t.{name}", f"RUN: %if {guard} %{{{check} < %t.{name}%}}"],
                [f"RUN: {make} %if {guard} %{{ | {check} %}}"],
                [f"RUN: %if ptxas %{{ %if {guard} %{{ {piped} %}} %}}"],
                [f"RUN: %if {guard} %{{ {piped} %}} %else %{{ {guarded_second} %}}"],
                [f"RUN: %if asserts %{{ {piped} %}} %else %{{ {second} %}}"],
                [f"REQUIRES: {guard}", f"RUN: {piped}"],
                ["UNSUPPORTED: ptxas-ge-13.0, ptxas-11.7", f"RUN: {piped}"],
                [f"DEFINE: %{{{name}}} = {piped}", f"RUN: %if {guard} %{{ %{{{name}}} %}}"],
            ]
        )

    def test(self):
        ir_bits = self.choice([None, 64, 32] if SAMPLES else [None])
        names = self.choice(["a", "a", "a", "ab"])
        lines = [f"; {line}\n" for name in names for line in self.directives(ir_bits, name)]
        triple = {64: "nvptx64-nvidia-cuda", 32: "nvptx-nvidia-cuda"}.get(ir_bits)
        return "".join(lines) + f'target triple = "{triple}"\n' * bool(triple) + BODY


def commands_that_never_run(path, text):
    """By count, since the two branches of a `%if` share a line."""
    ran = {
        (line, arguments, ptx)
        for toolkit in toolkits().values()
        for foreign in ((), ("asserts",))
        for line, arguments, ptx in assemblies(path, {*toolkit.features, *foreign})
    }
    return text.count("%ptxas-verify") - len(ran)


@pytest.mark.parametrize("seed", range(SAMPLES or 80))
def test_errors_are_real_and_fix_ends_them(seed, tmp_path):
    text = Generator(seed).test()
    path = tmp_path / "test.ll"
    path.write_bytes(text.encode())
    criteria = files.Criteria(toolkit_sets.chosen(list(toolkits())))
    errors = [f for f in files.review(str(path), text.encode(), criteria).findings if f.is_error]
    before = runs(path)
    failures = {place for place, passes in before.items() if not passes}

    if any(name in text for name in WRONG_NAMES):
        assert {"exact-version", "unknown-feature"} & {error.rule for error in errors}, text
    else:
        named = {
            (error.line, toolkit.version.release)
            for error in errors
            for toolkit in toolkit_sets.members(error.toolkits)
        }
        assert named == failures, text
        is_dead = any(error.rule == "never-true" for error in errors)
        if is_dead or not text.count("%else"):  # Two branches can be the same command.
            assert is_dead == bool(commands_that_never_run(path, text)), text

    assert errors or files.mend(str(path), text.encode(), criteria)[0] == text.encode()
    criteria = criteria._replace(requested={Rule.DROPPED_SM} if seed % 2 else set())
    mended, remaining = files.mend(str(path), text.encode(), criteria)
    assert files.mend(str(path), mended, criteria)[0] == mended
    path.write_bytes(mended)
    after = runs(path)
    unmended = {f.line for f in remaining.findings if f.is_error and f.rule == "too-weak"}
    assert {line for (line, _), passes in after.items() if not passes} <= unmended, mended.decode()
    assert "DEFINE" in text or not unmended, mended.decode()
    broken = {release for _, release in failures}
    for (line, release), passes in before.items():
        assert not passes or release in broken or after.get((line, release)), mended.decode()


@pytest.mark.parametrize("sm", TARGETS)
@pytest.mark.parametrize("triple", ["nvptx64", "nvptx"])
def test_a_written_guard_lets_in_every_toolkit_that_works(sm, triple, tmp_path):
    options = f"-mtriple={triple}" + f" -mcpu={sm}" * bool(sm)
    arch = f"-arch={sm}" * bool(sm)
    text = f"; RUN: %if ptxas-11.0 %{{ llc < %s {options} | %ptxas-verify {arch} %}}\n{BODY}"
    path = tmp_path / "test.ll"
    path.write_bytes(files.mend(str(path), text.encode(), files.Criteria(toolkit_sets.every()))[0])
    ptx = llc(tuple(options.split()), BODY.encode())
    arches = {arch, "-arch=sm_75"} if sm else {arch}
    working = {r for r in toolkits() for each in arches if assembles(r, tuple(each.split()), ptx)}
    assert {release for (_, release), passes in runs(path).items() if passes} >= working
    assert all(runs(path).values())


def test_the_header_assumed_for_each_mcpu_needs_the_same_toolkits_as_llcs_own():
    def takers(isa):
        return toolkit_sets.having(f"ptxas-isa-{isa}")

    sms = ["sm_20", *(sm for sm in toolkit_sets.arches() if sm.number != 107)]  # Not in LLVM 22.
    for cpu in ([], *([f"-mcpu={sm}"] for sm in sms)):
        words = ("-mtriple=nvptx64", *cpu)
        real, assumed = parse_header(llc(words, BODY.encode())), from_llc(CommandLine(words)).header
        assert (assumed.target, takers(assumed.isa)) == (real.target, takers(real.isa))


def test_llc_22_stops_just_where_lint_finds_the_isa_too_low():
    folder = os.environ.get("PTXPROBE_TEST_LLVM") or support.missing("needs PTXPROBE_TEST_LLVM")
    for sm in (sm for sm in toolkit_sets.arches() if sm.number != 107):
        lowest = from_llc(CommandLine([f"-mcpu={sm}"])).header.isa
        below = max(isa for isa in atlas.isas() if isa < lowest and isa != "5.1")
        for isa in (lowest, below) if below.parts >= (3, 2) else (lowest,):
            words = ["-mtriple=nvptx64", f"-mcpu={sm}", f"-mattr=+ptx{isa.replace('.', '')}"]
            stops = support.run(os.path.join(folder, "llc"), *words, stdin=BODY).returncode != 0
            assert stops == bool(from_llc(CommandLine(words)).low_isa), words


@pytest.mark.parametrize("name", sorted(set(options.long_names().values())))
def test_an_option_is_unknown_to_the_release_before_the_first_that_lint_allows(name):
    value = {"Ofast-compile": "max"}.get(name, "1")
    [option] = options.uncommon_options({name: [value]})
    listing = next(toolkit_sets.members(toolkit_sets.having(f"ptxas-option-{name}")))
    at = atlas.releases().index(option.unlisted_since or listing.version.release)
    for release, is_known in zip(atlas.releases()[at - 1 : at + 1], (False, True), strict=True):
        result = support.run(support.toolkit(release), f"--{name}={value}")
        assert ("Unknown option" not in result.stderr) == is_known, release
