"""Occupancy, beside the calculator and the table of SMs that NVIDIA ships as headers."""

import random
import re
import shutil
import sys
from pathlib import Path

import ptxprobe
from ptxprobe.verify.occupancy import LIMITS, occupancy
from support import missing, run, write
from verifying import entry, module

CALCULATOR = r"""
#include <stdio.h>
#include <cuda_occupancy.h>

int main() {
  int sm, warps, shared_kb, registers, registers_of_a_block, threads, used, shared;
  while (scanf("%d %d %d %d %d %d %d %d", &sm, &warps, &shared_kb, &registers,
               &registers_of_a_block, &threads, &used, &shared) == 8) {
    cudaOccDeviceProp device;
    device.computeMajor = sm / 10, device.computeMinor = sm % 10;
    device.warpSize = 32, device.numSms = 1;
    device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = 32 * warps;
    device.regsPerBlock = registers_of_a_block, device.regsPerMultiprocessor = registers;
    device.reservedSharedMemPerBlock = sm >= 80 ? 1024 : 0;
    device.sharedMemPerBlock = 48 << 10, device.sharedMemPerMultiprocessor = shared_kb << 10;
    device.sharedMemPerBlockOptin = (shared_kb << 10) - device.reservedSharedMemPerBlock;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024, kernel.numRegs = used, kernel.sharedSizeBytes = shared;
    cudaOccDeviceState state;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0))
      return 1;
    printf("%d\n", result.activeBlocksPerMultiprocessor);
  }
}
"""


def header(pattern):
    found = [file for at in sys.path for file in Path(at).glob(f"nvidia/cu*/include/{pattern}")]
    return found[0] if found else missing(f"needs {pattern}, from the `proofs` extra")


def test_it_agrees_with_nvidias_calculator(tmp_path):
    include, program = header("cuda_occupancy.h").parent, tmp_path / "calculator"
    compiler = shutil.which("g++") or missing("needs g++")
    built = run(compiler, f"-I{include}", write(tmp_path / "c.cpp", CALCULATOR), "-o", program)
    assert built.returncode == 0, built.stderr
    chance = random.Random(0)
    cases = [
        (sm, chance.randint(1, 1024), chance.randint(1, 255), chance.choice([0, 1]) * shared)
        for sm in LIMITS
        for shared in range(0, 48 << 10, 321)
    ]
    lines = (
        f"{sm} {limits.warps} {limits.shared_kb} {limits.registers} {limits.registers_of_a_block} "
        f"{threads} {registers} {shared}\n"
        for sm, threads, registers, shared in cases
        for limits in [LIMITS[sm]]
    )
    answers = run(program, stdin="".join(lines)).stdout.split()
    for (sm, threads, *used), blocks in zip(cases, answers, strict=True):
        expected = round(int(blocks) * -(-threads // 32) / LIMITS[sm].warps, 4)
        assert occupancy(ptxprobe.Target(f"sm_{sm}"), threads, *used) == expected, (
            sm,
            threads,
            used,
        )


def test_the_limits_are_those_of_libcudacxx():
    text = header("cccl/cuda/__device/arch_traits.h").read_text("utf-8")
    traits = {}
    for sm, body in re.findall(
        r"arch_traits<arch_id::sm_(\d+)>\(\) noexcept\n\{(.*?)\n\}", text, re.S
    ):
        base = re.search(r"arch_traits<arch_id::sm_(\d+)>", body)
        own = re.findall(r"max_(shared_memory|blocks|threads)_per_multiprocessor += (\d+)", body)
        traits[int(sm)] = {**(traits[int(base[1])] if base else {}), **dict(own)}
    assert len(traits) >= 15
    for sm in traits.keys() & LIMITS.keys():
        limits = LIMITS[sm]
        ours = {
            "shared_memory": limits.shared_kb,
            "blocks": limits.blocks,
            "threads": 32 * limits.warps,
        }
        assert {name: int(value) for name, value in traits[sm].items()} == ours, sm


def test_it_is_given_only_where_the_block_size_and_the_sm_are_known():
    source = module(entry("bound", shared=40960, directives=".maxntid 128"), entry("free"))
    assert [k.occupancy for k in ptxprobe.assemble(source).kernels] == [0.25, None]
    assert [k.occupancy for k in ptxprobe.assemble(source, block_size=32).kernels] == [0.25, 0.5]
    assert occupancy(ptxprobe.Target("sm_200"), 128, 32, 0) is None
