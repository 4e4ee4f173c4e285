import numpy as np
import pytest

from clusterbook import load
from clusterbook.cluster.job import transformer


@pytest.mark.parametrize("chunked", [False, True])
def test_the_keys_attended_are_those_counted_token_by_token(chunked):
    model = transformer(load("h100-cluster", {"model.window": 8192, "model.chunked": chunked}))
    positions = np.arange(32768) + 0.5
    counted = positions % 8192 if chunked else np.minimum(positions, 8192)
    assert model.attended(32768) == pytest.approx(counted.mean())
