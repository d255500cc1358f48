"""A newcomer whose PATH has a lesser ptxas than the one that pip just installed."""

import os
import re
import shlex

import pytest

import ptxprobe
import support
from ptxprobe.cli.fuller_toolkit import fuller_toolkit_note
from ptxprobe.toolkits import find

pytestmark = support.posix_only


def note_with(monkeypatch, first, *others):
    monkeypatch.delenv("PTXPROBE_PTXAS")
    found = [(str(first), "PATH"), *((path, "NVIDIA wheel") for path in others)]
    monkeypatch.setattr(find, "discovered", lambda: iter(found))
    return fuller_toolkit_note(ptxprobe.probe())


def without_libnvvm(folder, release):
    return support.script(folder / "ptxas", 'exec "$REAL" "$@"', support.toolkit(release))


def test_an_older_toolkit_names_the_newest(monkeypatch):
    note = note_with(monkeypatch, *map(support.toolkit, ("12.4", "13.0", "12.8")))
    assert note.startswith("ptxas 12.4.131 from PATH is not the newest here;")
    assert note.endswith("`ptxprobe test --ptxas 13.0.88`")


def test_the_same_release_with_its_libnvvm_is_named_by_its_path(monkeypatch, tmp_path):
    whole = support.toolkit("13.0")
    note = note_with(monkeypatch, without_libnvvm(tmp_path, "13.0"), whole)
    assert "has no libnvvm" in note and note.endswith(f"--ptxas {shlex.quote(whole)}`")


def test_the_best_toolkit_gets_no_note(monkeypatch):
    assert not note_with(monkeypatch, support.toolkit("13.0"), support.toolkit("12.4"))


def test_an_older_toolkit_is_not_offered_for_its_libnvvm(monkeypatch, tmp_path):
    assert not note_with(monkeypatch, without_libnvvm(tmp_path, "13.0"), support.toolkit("12.4"))


def test_a_chosen_toolkit_gets_no_note(monkeypatch):
    monkeypatch.setenv("PTXPROBE_PTXAS", support.toolkit("12.4"))
    assert not fuller_toolkit_note(ptxprobe.probe())


@pytest.mark.skipif(not support.WHEEL_PTXAS, reason="needs the `ptxas` extra")
def test_the_command_in_the_note_runs_what_was_skipped(tmp_path):
    path = os.pathsep.join([str(without_libnvvm(tmp_path, "12.4").parent), os.environ["PATH"]])
    env = {"PTXPROBE_PTXAS": None, "PATH": path}
    one_test = ("--filter", "nvvm/thread-index", "--allow-empty-runs")
    skipped = support.cli("test", *one_test, env=env)
    [command] = re.findall(r"for the whole run, use `ptxprobe test (.*)`", skipped.stderr)
    _, results = support.results(*one_test, *shlex.split(command), env=env)
    assert [result["status"] for result in results.values()] == ["PASS"]
