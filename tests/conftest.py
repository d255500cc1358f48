import os

import pytest
from hypothesis import settings

import support

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

pytest_plugins = ["pytester"]


def make_home(folder):
    """An empty cache beside the toolkits that are really installed."""
    if support.TOOLKITS_FOLDER.is_dir():
        (folder / "toolkits").symlink_to(support.TOOLKITS_FOLDER, target_is_directory=True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Keep the machine's own ptxas, settings and cache out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("PTXPROBE_") and not name.startswith("PTXPROBE_TEST_"):
                patch.delenv(name)
        for name in ("LLVM_PTXAS_EXECUTABLE", "CUDA_HOME", "CUDA_PATH", "FORCE_COLOR", "LIT_OPTS"):
            patch.delenv(name, raising=False)
        patch.setenv("PTXPROBE_HOME", str(make_home(tmp_path_factory.mktemp("home"))))
        patch.setenv("PTXPROBE_PTXAS", support.newest())
        yield


@pytest.fixture
def fresh_home(tmp_path_factory, monkeypatch):
    home = make_home(tmp_path_factory.mktemp("home"))
    monkeypatch.setenv("PTXPROBE_HOME", str(home))
    return home
