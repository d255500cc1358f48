"""`python hardware` on the stand-in driver, in a Python that has only what a GPU machine may."""

import json
import os
import runpy
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import standin
import support

COMMAND = support.ROOT / "hardware"
statement = runpy.run_path(str(COMMAND / "statement.py"))

ON_THE_MACHINE = ("numpy", "numpy.libs", "cuda")
PURE = ("_pytest", "filecheck", "iniconfig", "lit", "packaging", "pluggy", "py.py", "pygments")
PURE += ("pytest", "tqdm")
HOLDS = """
    BUFFER: a u32[4] = iota 1
    BUFFER: b u32[4] = fill 0
    LAUNCH: copy<<<1, 2>>>(a, b)
    EXPECT: b = 1 2 0 0
    LAUNCH: copy<<<1, 4>>>(a, b)
    EXPECT: b = iota 1
"""
# The stand-in runs its own `store`, which stores 7. These do something else on the interpreter.
STORE = "BUFFER: out u32[2] = fill 0\nLAUNCH: store<<<1, 1>>>(out, u32 7)\nEXPECT: out = 7 _"
STORE_KERNEL = """.entry store(.param .u64 out_in, .param .u32 number)
    {{ .reg .b64 out; ld.param.u64 out, [out_in]; {} ret; }}\n"""


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("machine")
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/*/site-packages")
    for name in (*ON_THE_MACHINE, *PURE):
        (site / name).symlink_to(Path(sysconfig.get_path("purelib"), name))
    return folder / "bin" / "python"


@pytest.fixture
def hardware(bare_python, tmp_path):
    """Run the command with one system ptxas; returns its result and its record."""
    real = support.toolkit("13.0")
    system = support.script(tmp_path / "bin" / "ptxas", 'exec "$REAL" "$@"', real)
    record = tmp_path / "record.json"

    def run(*arguments, scenarios="test_buffers_persist", **settings):
        env = standin.StandIn(tmp_path, **settings).env | {
            "PATH": os.pathsep.join([str(system.parent), "/usr/bin", "/bin"]),
            "PTXPROBE_HOME": tmp_path / "home",
            "PTXPROBE_PTXAS": None,
            "PYTHONPATH": None,
            "PYTEST_ADDOPTS": f"-k '{scenarios}'",
        }
        options = ("--quick", f"--output={record}")
        result = support.run(bare_python, COMMAND, *arguments, *options, env=env, cwd=tmp_path)
        assert "Traceback" not in result.stderr, result.stderr
        return result, json.loads(record.read_text()) if record.exists() else None

    return run


def stages_of(record):
    return {stage["name"]: stage for stage in record["stages"]}


def with_store_kernel(folder, name, body):
    path = standin.module(folder / f"{name}.ptx", standin.GUARDED + STORE)
    path.write_text(path.read_text() + STORE_KERNEL.format(body))


def test_every_stage_runs_and_is_recorded(hardware, tmp_path):
    suite = standin.suite(tmp_path, copy=HOLDS, saxpy=standin.SAXPY)
    with_store_kernel(suite, "other-bytes", "st.u32 [out], 7; st.u32 [out+4], 1;")
    # The stand-in has no imitation of the kernel that ptxas miscompiles.
    result, record = hardware(suite, scenarios="not miscompilation")
    assert result.returncode == 0, result.stdout
    assert (record["launched"], record["devices"]) == (4, ["Stand-in 90 (sm_90)"])
    tests, suites, comparison, benchmark, *_ = record["stages"]
    assert tests["summary"].endswith(" passed, 0 failed, 0 skipped")
    assert suites["name"] == "The suites on ptxas 13.0.88"
    assert comparison["summary"].startswith("of 4 launches, 3 left the same bytes, 1 held with")
    assert comparison["details"] == ["other-bytes.ptx, launch 1 (store): other bytes in out"]
    assert benchmark["summary"].startswith("10 launch tests on Stand-in 90")
    assert statement["statement"]([record]) == statement["NOTHING_YET"]


def test_a_failing_test_and_a_disagreement_fail_the_command(hardware, tmp_path):
    suite = standin.suite(tmp_path, wrong=standin.SAXPY.replace("7 9", "7 8"))
    with_store_kernel(suite, "disagrees", "st.u32 [out], 8;")
    result, record = hardware(suite, f"--ptxas={support.toolkit('12.4')}")
    assert (result.returncode, record["passed"], record["launched"]) == (1, False, 1)
    suites, comparison = record["stages"][1:3]
    assert suites["status"] == comparison["status"] == "failed"
    assert "y[3]: expected 8.0" in suites["details"][0]
    assert "expected 7" in comparison["details"][0]


def test_a_run_that_launches_nothing_fails(hardware, tmp_path):
    test = support.ptx_test(tmp_path / "suite" / "a.ptx", "RUN: %ptxas-auto < %s")
    result, record = hardware(test, f"--ptxas={support.toolkit('13.0')}", scenarios="no_such_test")
    assert (result.returncode, record["launched"]) == (1, 0)
    assert "the record has no launch of the suites" in result.stdout
    assert stages_of(record)["The launcher's tests"]["status"] == "failed"


def test_a_stage_is_stopped_at_its_deadline_and_leaves_no_process(tmp_path):
    driver = standin.StandIn(tmp_path)
    test = standin.suite(tmp_path, spin="LAUNCH: spin<<<1, 1>>>()") / "spin.ptx"
    test.write_text(test.read_text().replace("%gpu-run", "%gpu-run --timeout=600"))
    code = f"""if True:
        import json, survey
        survey.DEADLINES = {{"tests": 0, "suites": 6, "comparison": 0, "rest": 0}}
        print(json.dumps(survey.survey([{str(test)!r}], ["13.0"], is_quick=True)))"""
    support.toolkit("13.0")
    result = support.run(sys.executable, "-c", code, env=driver.env, cwd=COMMAND)
    record = json.loads(result.stdout.splitlines()[-1])
    assert record["stages"][1]["summary"].startswith("stopped after") and not record["passed"]
    assert support.eventually(lambda: all(map(support.is_gone, driver.pids("init"))))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"devices": ""}, "sees no GPU"), ({"version": 12080}, "the driver is for CUDA 12.8")],
)
def test_with_no_gpu_that_will_do_there_is_no_record(hardware, settings, cause):
    result, record = hardware(f"--ptxas={support.toolkit('13.0')}", **settings)
    assert (result.returncode, record) == (2, None)
    assert "nothing was launched" in result.stderr and cause in result.stderr


def test_the_docs_say_what_the_records_do():
    records, page = statement["saved_records"](), statement["PAGE"].read_text("utf-8")
    assert statement["with_statement"](page, records) == page, "python hardware --write-docs"
    readme_denies = "No launch has run on " in (support.ROOT / "README.md").read_text("utf-8")
    assert readme_denies == (statement["NOTHING_YET"] in page)


def test_the_statement_has_the_last_record_of_each_gpu_that_launched():
    def record(date, device, launched=5):
        stage = {"name": "The suites", "status": "failed", "summary": f"{launched} held"}
        known = {"ptxprobe": "1.0", "commit": "", "seconds": 9, "driver": "13.0", "suites": []}
        given = {"date": date, "devices": [device], "launched": launched, "stages": [stage]}
        return known | given | {"is_stand_in": False}

    records = [record("2030-02", "A", 7), record("2030-01", "A"), record("2030-01", "B")]
    text = statement["statement"]([*records, record("2030-03", "C", launched=0)])
    sentences = [line.split() for line in text.splitlines() if line.startswith("On ")]
    assert [(words[1], words[9]) for words in sentences] == [("2030-02,", "A,"), ("2030-01,", "B,")]
    assert "| The suites | failed | 7 held |" in text
