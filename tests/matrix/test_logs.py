import random

import pytest

from ptxprobe.matrix.logs import collected
from ptxprobe.matrix.results import Result
from ptxprobe.values.version import Version


@pytest.mark.parametrize("seed", range(10))
def test_the_first_logs_that_fit_stay_in_whatever_order_results_come(seed):
    chance = random.Random(seed)
    results = [
        Result(f"{number:03}", Version("13.0.88"), status, log="x" * chance.randint(1, 50))
        for number, status in enumerate(chance.choices(["FAIL", "UNSUPPORTED"], k=200))
    ]
    kept = collected(chance.sample(results, len(results)), limit=500)
    size = 0
    for before, after in zip(results, kept, strict=True):
        size += len(before.log) * before.failed
        if before.failed and size > 500:
            assert after == before._replace(log=after.log) and "left out" in after.log
        else:
            assert after == before
    assert size > 1000
