"""The launch scenarios with real kernels on a real GPU, through whichever ptxas the machine has.

They are skipped where there is no GPU. `python hardware` runs them, and fails if none ran.
"""

import pytest

import ptxprobe
from launch_scenarios import FOLDER, Scenarios, assert_fails, assert_holds, gpu_run
from ptxprobe.tools.call import Call, perform
from ptxprobe.tools.ptxas.inventory import inventory
from ptxprobe.tools.registry import COMMANDS, probe_companion

__all__ = ["gpu_run"]  # A fixture.

NEGATED_MAXIMUM = FOLDER / "negated_maximum.ptx"


def gpu_features(ptxas=None):
    return probe_companion("gpu", ptxas or ptxprobe.probe()).features


def require(feature):
    try:
        report = probe_companion("gpu", ptxprobe.probe())
    except ptxprobe.NotFound as error:
        pytest.skip(str(error))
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

    @pytest.fixture
    def alone(self):
        if "gpu-mps" in gpu_features():
            pytest.skip("under MPS a trap or a kill can end other jobs; see PTXPROBE_MPS")

    def test_triage_of_a_real_miscompilation(self):
        """Each toolkit here gives the right result, or else the one that an H100 gave for 12.8."""
        require("gpu-sm_90a")
        for ptxas in (ptxprobe.probe(entry.path) for entry in inventory([]) if entry.toolkit):
            if "gpu-sm_90a" in gpu_features(ptxas):
                call = Call((str(NEGATED_MAXIMUM),), NEGATED_MAXIMUM.read_bytes(), ptxas=ptxas.path)
                outcome = perform(COMMANDS["%gpu-run"], call)
                if (12, 6) <= ptxas.version.parts[:2] <= (13, 3):
                    assert_fails(
                        outcome, "expected 9", "got 4", "ptxas or the driver", "passes at -O0"
                    )
                else:
                    assert_holds(outcome)
