"""Launches that hold on any driver. They run on the stand-in, and on a GPU where there is one.

A GPU machine may have only pytest, numpy and the bindings, so this imports no other test helper.
"""

from pathlib import Path

import numpy as np
import pytest

import ptxprobe
from ptxprobe.launch.comments import parse_plan
from ptxprobe.tools.call import Call, perform
from ptxprobe.tools.gpu.run import run_module
from ptxprobe.tools.registry import COMMANDS

FOLDER = Path(__file__).parent / "data" / "gpu"

SAXPY = """
    BUFFER: x f32[4] = 1 2 3 4
    BUFFER: y f32[4] = fill 1
    LAUNCH: saxpy<<<1, 4>>>(f32 2, x, y)
    EXPECT: y = 3 5 7 9
"""
ANY_TRAP = "CUDA_ERROR_LAUNCH_FAILED | CUDA_ERROR_ILLEGAL_INSTRUCTION"
COPY = "BUFFER: a u32[4] = iota 1\nBUFFER: b u32[4]\n"


@pytest.fixture
def gpu_run(tmp_path):
    """The comments are in a file of their own, as for a test in IR."""

    def run(comments, *options, kernels="kernels.ptx", extra=b"", ptxas=None):
        lines = "".join(f"; {line.strip()}\n" for line in comments.strip().splitlines())
        (tmp_path / "test.ll").write_text(lines)
        arguments = (*options, "test.ll")
        ptx = (FOLDER / kernels).read_bytes() + extra
        call = Call(arguments, ptx, str(tmp_path), ptxas=str(ptxas or ptxprobe.probe().path))
        return perform(COMMANDS["%gpu-run"], call)

    return run


def assert_holds(outcome):
    assert outcome.ok, outcome.text


def assert_fails(outcome, *fragments, status=1):
    assert outcome.status == status, outcome.text
    for fragment in fragments:
        assert fragment in outcome.text


class Scenarios:
    """A subclass gives the fixtures `hopper`, for sm_90, and `alone`, for leave to fault."""

    def test_buffers_persist_across_launches(self, gpu_run):
        again = "LAUNCH: saxpy<<<1, 2>>>(f32 -0.5, x, y)\nEXPECT: y = 2.5 4 7 9"
        assert_holds(gpu_run(SAXPY + again))

    def test_buffers_come_back_when_asked(self):
        plan = parse_plan("".join(f"// {line}\n" for line in SAXPY.splitlines()))
        ptx = (FOLDER / "kernels.ptx").read_bytes()
        result = run_module(ptxprobe.probe(), ptx, plan._replace(returned=("y",)))
        assert result.execution.buffers == {"y": np.float32([3, 5, 7, 9]).tobytes()}

    def test_a_mismatch_shows_count_indices_and_values(self, gpu_run):
        assert_fails(
            gpu_run(SAXPY.replace("3 5 7 9", "3 5.5 7 -9")),
            "test.ll:4: after saxpy, 2 of 4 values of y differ",
            "y[1]: expected 5.5 (0x40b00000), got 5.0 (0x40a00000)",
            "y[3]: expected -9.0",
            "the compiler or the test is at fault",
            "It fails at -O0 too",
        )

    def test_an_output_that_is_not_written_fails(self, gpu_run):
        outcome = gpu_run(COPY + "LAUNCH: copy<<<1, 3>>>(a, b)\nEXPECT: b = iota 1")
        assert_fails(outcome, "1 of 4 values", "b[3]: expected 4", "it was not written")

    def test_expecting_the_poison_does_not_pass_for_free(self, gpu_run):
        comments = "BUFFER: b u8[2]\nLAUNCH: poke<<<1, 1>>>(b, i64 0, u8 0xa5)\nEXPECT: b = 0xa5 "
        assert_holds(gpu_run(comments + "_"))
        assert_fails(gpu_run(comments + "0xa5"), "b[1]: expected 165")

    @pytest.mark.parametrize(
        ("offset", "message"),
        [
            (3, "poke wrote past the end of b, 1 to 1 bytes"),
            (114, "past the end of b, 112 to 112 bytes"),
            (-2, "before the start of b, 2 to 2 bytes"),
        ],
    )
    def test_margins_catch_an_overrun(self, gpu_run, offset, message):
        launch = f"LAUNCH: poke<<<1, 1>>>(b, i64 {offset}, u8 0)"
        assert_fails(gpu_run(f"BUFFER: b u8[3] = fill 7\n{launch}\nEXPECT: b = 7 7 7"), message)

    def test_copying_one_margin_onto_another_is_an_overrun(self, gpu_run):
        outcome = gpu_run(COPY + "LAUNCH: copy<<<1, 8>>>(a, b)\nEXPECT: b = iota 1")
        assert_fails(outcome, "past the end of b")

    def test_grid_block_and_shared_memory_arrive(self, gpu_run):
        comments = """
            BUFFER: out u32[7]
            LAUNCH: shape<<<(2, 3, 4), (5, 6, 7), 64>>>(out)
            EXPECT: out = 2 3 4 5 6 7 64
            LAUNCH: shape<<<2, (5, 6), shared=65536>>>(out)
            EXPECT: out = 2 1 1 5 6 1 65536
        """
        assert_holds(gpu_run(comments))

    def test_an_aggregate_arrives_by_value(self, gpu_run):
        comments = """
            BUFFER: out u32[3]
            LAUNCH: unpack<<<1, 1>>>(i16[6] 0 1 -1 0 2 3, out)
            EXPECT: out = 0x00010000 0x0000ffff 0x00030002
        """
        assert_holds(gpu_run(comments))

    def test_npy_files_give_inputs_and_results(self, gpu_run, tmp_path):
        x = np.linspace(0, 1, 1000, dtype=np.float32)
        (tmp_path / "data").mkdir()
        np.save(tmp_path / "data" / "x.npy", x)
        np.save(tmp_path / "data" / "y.npy", x * 3)
        comments = """
            BUFFER: x f32[1000] = @x.npy
            BUFFER: y f32[1000] = fill 0
            LAUNCH: saxpy<<<1, 1000>>>(f32 3, x, y)
            EXPECT: y = @y.npy
        """
        assert_holds(gpu_run(comments, "--data=data"))
        assert_fails(gpu_run(comments.replace("@y", "@x"), "--data=data"), "999 of 1,000")

    def test_printf_reaches_stdout_once(self, gpu_run):
        greetings = "LAUNCH: greet<<<1, 1>>>(i32 -1)\nLAUNCH: greet<<<1, 1>>>(i32 2)"
        outcome = gpu_run(greetings + SAXPY.replace("7 9", "7 8"))
        assert (outcome.status, outcome.stdout) == (1, b"hello -1\nhello 2\n")

    def test_an_expected_error_must_happen_and_be_that_error(self, gpu_run):
        refused = "LAUNCH: bounded<<<1, 129>>>()\nEXPECT-ERROR: CUDA_ERROR_INVALID_VALUE"
        assert_holds(gpu_run(refused + SAXPY))
        assert_fails(gpu_run(refused.replace("129", "128")), "ran without error, but CUDA_ERROR")
        assert_fails(
            gpu_run(refused.replace("INVALID_VALUE", "NOT_PERMITTED")),
            "failed with CUDA_ERROR_INVALID_VALUE, but CUDA_ERROR_NOT_PERMITTED was expected",
        )

    @pytest.mark.parametrize(
        ("launch", "error"),
        [
            ("trap<<<1, 1>>>()", ANY_TRAP),
            ("null_store<<<1, 1>>>(u64 0)", "CUDA_ERROR_ILLEGAL_ADDRESS"),
        ],
    )
    def test_a_fault_stays_in_its_test(self, gpu_run, alone, launch, error):
        assert_fails(gpu_run(f"LAUNCH: {launch}"), "test.ll:1", "failed with CUDA_ERROR_")
        assert_holds(gpu_run(f"LAUNCH: {launch}\nEXPECT-ERROR: {error}"))
        assert_holds(gpu_run(SAXPY))

    def test_a_kernel_that_never_ends_times_out(self, gpu_run, alone):
        comments = "LAUNCH: greet<<<1, 1>>>(i32 1)\nLAUNCH: spin<<<1, 1>>>()"
        outcome = gpu_run(comments, "--timeout=1")
        assert_fails(outcome, "test.ll:2: spin timed out after 1 s", "hello 1")
        assert outcome.timed_out
        assert_holds(gpu_run(SAXPY))

    def test_a_leaked_heap_does_not_reach_the_next_test(self, gpu_run):
        leak = "LAUNCH: leak<<<1, 1>>>(out)\nEXPECT: out = "
        for _ in range(2):  # Within a file the heap lasts, so its second launch finds no room.
            assert_holds(gpu_run(f"BUFFER: out u32[1]\n{leak}1\n{leak}0", kernels="heap.ptx"))

    def test_textures_and_surfaces_follow_their_buffer(self, gpu_run):
        comments = """
            BUFFER: image u32[8] = iota
            BUFFER: row u32[4]
            SURFACE: surface = image dims(4, 2)
            TEXTURE: texture = image dims(4, 2)
            LAUNCH: bump<<<1, 3>>>(surface)
            EXPECT: image = 0 1 2 3 5 6 7 7
            LAUNCH: fetch<<<1, 4>>>(texture, row)
            EXPECT: row = 5 6 7 7
        """
        assert_holds(gpu_run(comments))

    def test_clusters(self, gpu_run, hopper):
        comments = """
            BUFFER: out u32[3]
            LAUNCH: cluster_shape<<<(4, 2), 1, cluster=(2, 2)>>>(out)
            EXPECT: out = 2 2 1
            LAUNCH: cluster_shape<<<3, 1, cluster=2>>>(out)
            EXPECT-ERROR: CUDA_ERROR_INVALID_CLUSTER_SIZE
        """
        assert_holds(gpu_run(comments, kernels=hopper))

    @pytest.mark.parametrize(
        "launch", ["tile_by_value<<<1, 1>>>(map, out)", "tile_by_address<<<1, 1>>>(&map, out)"]
    )
    def test_tensor_maps(self, gpu_run, hopper, launch):
        comments = f"""
            BUFFER: tensor u32[32] = iota
            BUFFER: out u32[8]
            TENSORMAP: map = tensor dims(8, 4) box(4, 2)
            LAUNCH: {launch}
            EXPECT: out = 0 1 2 3 8 9 10 11
        """
        assert_holds(gpu_run(comments, kernels=hopper))
