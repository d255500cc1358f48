"""Seeded tests and modules, all different from one another."""

import random

LLC = "llc < %s -mtriple=nvptx64 -mcpu=sm_80"
LARGE_EVERY = 20
_OPERATIONS = {"add": "add.s32", "xor": "xor.b32", "mul": "mul.lo.s32", "and": "and.b32"}


def llvm_test(number):
    """A typical NVPTX test. Most have one kernel of a few operations; one in 20 has 30 kernels."""
    chance = random.Random(number)
    lines = [
        f"; RUN: {LLC} | FileCheck %s",
        f"; RUN: %if ptxas-sm_80 %{{ {LLC} | %ptxas-verify -arch=sm_80 %}}",
    ]
    for index in range(30 if number % LARGE_EVERY == 0 else 1):
        name, count = f"k{number}_{index}", chance.randint(2, 10)
        lines += [f"; CHECK-LABEL: .entry {name}(", f"define ptx_kernel void @{name}(ptr %p) {{"]
        lines.append("  %v0 = load volatile i32, ptr %p")
        for step in range(count):
            operation = chance.choice(list(_OPERATIONS))
            lines += [
                f"  %in{step} = load volatile i32, ptr %p",
                f"; CHECK: {_OPERATIONS[operation]} %r{{{{[0-9]+}}}},",
                f"  %v{step + 1} = {operation} i32 %v{step}, %in{step}",
                f"  store volatile i32 %v{step + 1}, ptr %p",
            ]
        lines += ["  ret void", "}"]
    return "\n".join(lines) + "\n"


def write_tests(folder, count):
    return _write(folder, count, ".ll", llvm_test)


def ptx_module(number):
    return (
        ".version 7.0\n.target sm_80\n.address_size 64\n"
        f".visible .entry k{number}(.param .u64 out)\n{{\n.reg .b64 p;\n"
        f"ld.param.u64 p, [out];\nst.global.u32 [p], {number};\nret;\n}}\n"
    )


def write_modules(folder, count):
    return _write(folder, count, ".ptx", ptx_module)


def _write(folder, count, suffix, text_of):
    folder.mkdir(exist_ok=True)
    files = [folder / f"{number}{suffix}" for number in range(count)]
    for number, file in enumerate(files):
        file.write_text(text_of(number))
    return files


def write_huge_module(file, megabytes):
    """Large as real modules are: by their data."""
    row = "1234567, " * 111 + "\n"
    with file.open("w") as out:
        out.write(ptx_module(0))
        for table in range(megabytes):
            out.write(f".global .u32 table{table}[] = {{\n{row * 1049}0 }};\n")
