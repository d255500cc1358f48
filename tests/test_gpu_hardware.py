"""The launch scenarios with real kernels on a real GPU. Skipped where there is none."""

import pytest
from test_gpu_launches import Scenarios, assert_fails, assert_holds, gpu_run  # noqa: F401

import ptxprobe
import support
from ptxprobe.tools.call import Call
from ptxprobe.tools.gpu import probe as gpu
from support import call_tool

NEGATED_MAXIMUM = support.DATA / "gpu" / "negated_maximum.ptx"


def require(feature, ptxas=None):
    report = gpu.probe(ptxprobe.probe(ptxas))
    if feature not in report.features:
        pytest.skip(f"needs {feature}: {report.advice or ', '.join(report.facts)}")


class TestOnHardware(Scenarios):
    @pytest.fixture(autouse=True)
    def device(self):
        require("gpu-sm_75")

    @pytest.fixture
    def hopper(self):
        require("gpu-sm_90")
        return "hopper.ptx"

    @pytest.mark.parametrize(
        ("release", "is_affected"), [("12.5", False), ("12.8", True), ("13.4", False)]
    )
    def test_triage_of_a_real_miscompilation(self, release, is_affected):
        ptxas = support.toolkit(release)
        require("gpu-sm_90a", ptxas)
        call = Call((str(NEGATED_MAXIMUM),), NEGATED_MAXIMUM.read_bytes(), ptxas=ptxas)
        outcome = call_tool("%gpu-run", call)
        if is_affected:
            assert_fails(outcome, "expected 9", "got 4", "passes at -O0")
        else:
            assert_holds(outcome)
