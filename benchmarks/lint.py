"""`ptxprobe lint`, beside `lit --show-used-features`, which only reads the same files."""

import random

import timing

CONFIG = """\
import lit.formats
config.name, config.suffixes, config.test_format = "guards", [".ll"], lit.formats.ShTest()
"""
# Each SM, with the ISAs that a test may ask for.
TARGETS = {
    "sm_20": (32, 43, 60, 71),
    "sm_50": (40, 60, 73),
    "sm_60": (50, 60, 75),
    "sm_70": (60, 63, 82),
    "sm_75": (63, 65, 70),
    "sm_80": (70, 71, 78, 81),
    "sm_89": (78, 81, 87),
    "sm_90": (78, 80, 83, 86),
    "sm_90a": (80, 84),
    "sm_100": (86, 88),
    "sm_100a": (86, 87, 90),
    "sm_120a": (87, 88),
}
OPTIONS = ("-O0", "-O2", "-verify-machineinstrs", "-nvptx-short-ptr", "-fp-contract=fast")
FAULTY_GUARDS = ("ptxas", "ptxas-11.8", "ptxas && !ptxas-12.0", "ptxas-12.7", "ptxas-sm90")
FUNCTION = """
; CHECK-LABEL: .func f{number}(
; CHECK: ld.param.b32 [[A:%r[0-9]+]], [f{number}_param_0];
; CHECK: add.s32 {{{{%r[0-9]+}}}}, [[A]], {number};
define i32 @f{number}(i32 %a) {{
  %sum = add i32 %a, {number}
  ret i32 %sum
}}
"""


def measure():
    for count in timing.sizes(1000, 10_000):
        yield f"`lint`, {count:,} files", *_both_on(_write_suite, count)
    for count in timing.sizes(3000):
        yield f"`lint`, one file of {count:,} faulty lines", *_both_on(_write_long_test, count)


def _both_on(write, count):
    """The seconds that lit and lint take on the tests that `write` makes."""
    with timing.scratch() as folder:
        (folder / "lit.cfg.py").write_text(CONFIG)
        write(folder, count)
        lit = timing.best(lambda: timing.seconds(*timing.LIT, "--show-used-features", folder))
        ours = timing.best(lambda: timing.seconds(*timing.PTXPROBE, "lint", folder, status=1))
    return lit, ours


def _write_long_test(folder, count):
    """Each line writes a file of its own, whose readers a fix has to look for."""
    command = "llc < %s -mtriple=nvptx64 -mcpu=sm_90 | %ptxas-verify -arch=sm_90"
    lines = (f"; RUN: %if ptxas %{{ {command} -o %t{number} %}}\n" for number in range(count))
    (folder / "long.ll").write_text("".join(lines))


def _write_suite(folder, count):
    """Tests shaped like those of LLVM's NVPTX backend. One guard in five is faulty."""
    chance = random.Random(0)
    for number in range(count):
        lines = ["REQUIRES: nvptx-registered-target"] * (chance.random() < 0.2)
        for _ in range(chance.choice((1, 1, 2, 2, 3, 4))):
            lines += _directives(chance)
        body = (FUNCTION.format(number=n) for n in range(chance.choice((2, 5, 10, 20, 60))))
        text = "".join(f"; {line}\n" for line in lines) + "".join(body)
        (folder / f"test-{number}.ll").write_text(text)


def _directives(chance):
    sm = chance.choice(list(TARGETS))
    isa = chance.choice(TARGETS[sm])
    arch = f" -arch={sm}" * (sm not in ("sm_20", "sm_50"))
    options = "".join(
        f" {option}" for option in chance.sample(OPTIONS, chance.choice((0, 0, 1, 2)))
    )
    llc = f"llc < %s -mtriple=nvptx64 -mcpu={sm} -mattr=+ptx{isa}{options}"
    guard = f"ptxas-{sm} && " * bool(arch) + f"ptxas-isa-{isa // 10}.{isa % 10}"
    if chance.random() < 0.2:
        guard = chance.choice(FAULTY_GUARDS)
    plain = [f"RUN: {llc} | FileCheck %s", f"RUN: %if {guard} %{{ {llc} | %ptxas-verify{arch} %}}"]
    continued = [plain[0], f"RUN: %if {guard} %{{ {llc} \\", f"RUN:   | %ptxas-verify{arch} %}}"]
    stored = [f"RUN: {llc} -o %t.ptx", f"RUN: %if {guard} %{{ %ptxas-verify{arch} < %t.ptx %}}"]
    return chance.choices((plain, continued, stored), weights=(8, 1, 1))[0]
