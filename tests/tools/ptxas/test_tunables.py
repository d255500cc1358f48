"""glibc's tunables change nothing that ptxas makes, and give way to the user's own."""

import subprocess

import pytest

from ptxprobe.tools.ptxas import tunables
from support import DATA, INSTALLED, posix_only, toolkit


@posix_only
def test_every_release_makes_the_same_cubin_with_them(tmp_path):
    toolkit("11.8")
    for ptxas in INSTALLED.values():
        cubins = []
        for env in ({}, {tunables.VARIABLE: tunables.TUNABLES}):
            command = [ptxas, "-arch=sm_80", DATA / "verify" / "spill.ptx", "-o", tmp_path / "a"]
            subprocess.run(command, env=env, check=True, capture_output=True)
            cubins.append((tmp_path / "a").read_bytes())
        assert cubins[0] == cubins[1] != b"", ptxas


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, tunables.TUNABLES),
        ({"GLIBC_TUNABLES": "glibc.rtld.nns=2"}, f"glibc.rtld.nns=2:{tunables.TUNABLES}"),
        ({"GLIBC_TUNABLES": "glibc.malloc.hugetlb=0"}, "glibc.malloc.hugetlb=0"),
        ({"MALLOC_TOP_PAD_": "1"}, None),
    ],
)
def test_the_users_own_settings_stay(monkeypatch, given, expected):
    monkeypatch.delenv(tunables.VARIABLE, raising=False)
    monkeypatch.setattr(tunables, "are_faster_here", lambda: True)
    assert tunables.tuned(given).get(tunables.VARIABLE) == expected
