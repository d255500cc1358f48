"""`%gpu-run` from comments to verdict: the real ptxas and cuda-bindings, on the stand-in."""

import json
from pathlib import Path

import pytest

import standin
import support
from launch_scenarios import Scenarios, assert_fails, assert_holds, gpu_run
from ptxprobe.process.helper import stop_helpers

__all__ = ["gpu_run"]  # A fixture.

MISCOMPILED = "BUFFER: out u32[1]\nLAUNCH: miscompiled<<<1, 1>>>(out)\nEXPECT: out = {}"
# Whatever this kernel says, the stand-in stores 9 at -O0, and otherwise 4.
STORING = b""".entry miscompiled(.param .u64 out_in)
    { .reg .b64 out; ld.param.u64 out, [out_in]; st.u32 [out], %d; ret; }\n"""
EXTRA_KERNELS = STORING % 9 + b".entry driver_crash { ret; }\n"


class TestOnTheStandIn(Scenarios):
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def gpu(tmp_path_factory):
        gpu = standin.StandIn(tmp_path_factory.mktemp("gpu"))
        with pytest.MonkeyPatch.context() as patch:
            gpu.apply(patch)
            stop_helpers()
            yield gpu
            stop_helpers()

    @pytest.fixture
    def hopper(self):
        return "hopper.ptx"

    @pytest.fixture
    def alone(self):
        """Nobody shares the stand-in."""

    def test_one_context_serves_many_plans_and_keeps_nothing_of_them(self, gpu_run, gpu):
        assert_holds(gpu_run(standin.SAXPY))
        self.test_textures_and_surfaces_follow_their_buffer(gpu_run)
        assert_fails(gpu_run(standin.SAXPY.replace("7 9", "7 8"), "-O0"))
        assert_holds(gpu_run(standin.SAXPY))
        assert len(set(gpu.pids("load")[-4:])) == 1
        assert set(gpu.details("load")) == {0}

    @pytest.mark.parametrize("element", ["i8", "u16", "i32", "f16", "f32"])
    def test_a_surface_of_each_format_and_one_dimension_comes_back(self, gpu_run, element):
        comments = f"""
            BUFFER: line {element}[6] = iota 1
            SURFACE: surface = line dims(5)
            LAUNCH: idle<<<1, 1>>>(surface)
            EXPECT: line = iota 1
        """
        assert_holds(gpu_run(comments, extra=b".entry idle(.param .u64 surface) { ret; }"))

    @pytest.mark.parametrize("element", ["i8", "u16", "i32", "u64", "f16", "bf16", "f32", "f64"])
    def test_a_tensor_map_of_each_type_and_one_dimension_is_encoded(self, gpu_run, element):
        comments = f"""
            BUFFER: line {element}[32] = fill 1
            TENSORMAP: map = line dims(32) box(16)
            LAUNCH: idle<<<1, 1>>>(&map)
            EXPECT: line = fill 1
        """
        assert_holds(gpu_run(comments, extra=b".entry idle(.param .u64 map) { ret; }"))

    @pytest.mark.parametrize("flags", [(), ("-O3", "-lineinfo"), ("--opt-level", "2")])
    def test_triage_blames_the_optimiser_and_keeps_a_reproducer(self, gpu_run, flags):
        outcome = gpu_run(MISCOMPILED.format(9), *flags, extra=EXTRA_KERNELS)
        assert_fails(outcome, "expected 9", "ptxas or the driver is at fault", "so the optimiser")
        folder = Path(outcome.text.rpartition("Reproducer: ")[2].strip())
        assert support.run("sh", folder / "run.sh").returncode == 0
        assert (folder / "module.cubin").read_bytes().startswith(b"\x7fELF")
        assert "// EXPECT: out = 9" in (folder / "module.ptx").read_text()

    def test_a_reproducer_can_be_launched_again(self, gpu_run):
        outcome = gpu_run(MISCOMPILED.format(9), extra=EXTRA_KERNELS)
        folder = Path(outcome.text.rpartition("Reproducer: ")[2].strip())
        again = support.cli("run", folder / "module.ptx", "--format", "json")
        result = json.loads(again.stdout)
        assert (again.returncode, result["verdict"]) == (1, "mismatch")
        assert result["passes_at_O0"] is result["ptx_is_right"] is True

    def test_the_optimiser_is_not_blamed_for_ptx_that_is_wrong(self, gpu_run):
        outcome = gpu_run(MISCOMPILED.format(9), extra=STORING % 5)
        assert_fails(outcome, "the compiler or the test is at fault", "got 5", "It passes at -O0.")
        assert "likely cause" not in outcome.text and "Reproducer" not in outcome.text

    def test_ptx_that_is_right_gets_a_reproducer_although_no_level_passes(self, gpu_run):
        outcome = gpu_run(MISCOMPILED.format(5), extra=STORING % 5)
        assert_fails(outcome, "ptxas or the driver is at fault", "fails at -O0 too", "Reproducer")

    def test_flags_reach_ptxas_and_an_unoptimised_run_is_not_repeated(self, gpu_run):
        assert_holds(gpu_run(MISCOMPILED.format(9), "-O0", extra=EXTRA_KERNELS))
        outcome = gpu_run(MISCOMPILED.format(4), "-O0", extra=EXTRA_KERNELS)
        assert outcome.status == 1
        assert "-O0" not in outcome.text

    def test_a_module_is_assembled_as_a_whole_program(self, gpu_run):
        undefined = b".extern .func elsewhere();\n.entry caller { call elsewhere; ret; }"
        assert_fails(gpu_run(standin.SAXPY, extra=undefined), "elsewhere", "for sm_90")

    def test_a_crash_of_ptxas_stays_a_crash(self, gpu_run, tmp_path):
        body = 'case "$*" in *module.cubin*) kill -SEGV $$;; esac; exec "$REAL" "$@"'
        assert gpu_run(standin.SAXPY, ptxas=support.script(tmp_path / "ptxas", body)).crashed

    def test_an_unknown_option_is_a_mistake_and_no_rejection(self, gpu_run):
        outcome = gpu_run(standin.SAXPY, "--no-such-option")
        assert (outcome.fault.kind, outcome.checks) == ("mistake", ())

    def test_the_jit_never_stands_in_for_a_missing_cubin(self, gpu_run, gpu, tmp_path):
        body = 'case "$*" in *module.cubin*) cat > module.cubin;; *) exec "$REAL" "$@";; esac'
        loads = gpu.pids("load")
        outcome = gpu_run(standin.SAXPY, ptxas=support.script(tmp_path / "ptxas", body))
        assert_fails(outcome, "made no cubin", status=2)
        assert gpu.pids("load") == loads

    def test_a_driver_that_crashes_is_no_answer_and_is_replaced(self, gpu_run):
        outcome = gpu_run("LAUNCH: driver_crash<<<1, 1>>>()", extra=EXTRA_KERNELS)
        assert_fails(outcome, "the CUDA driver crashed (SIGABRT)", status=2)
        assert_holds(gpu_run(standin.SAXPY))

    @pytest.mark.parametrize("release", ["11.8", "12.4"])
    def test_older_toolkits_build_for_the_device(self, gpu_run, release):
        assert_holds(gpu_run(standin.SAXPY, ptxas=support.toolkit(release)))

    @pytest.mark.parametrize(
        ("option", "cause"), [("-arch=sm_80", "drop -arch"), ("--timeout=soon", "positive number")]
    )
    def test_options_that_cannot_work(self, gpu_run, option, cause):
        assert_fails(gpu_run(standin.SAXPY, option), cause, status=2)
