import numpy as np
import pytest

from real_kernels.launching import Triton


@pytest.fixture(scope="session")
def triton(tmp_path_factory):
    return Triton(tmp_path_factory.mktemp("triton"))


@pytest.fixture
def rng():
    return np.random.default_rng(14)
