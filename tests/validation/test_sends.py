"""Direct sends beside nccl-tests, and the pipelines that rest on them."""

import pytest

from clusterbook import ask, load
from clusterbook.validation.collective_checks import collective_checks


def test_every_logged_send_and_every_large_all_to_all_is_within_30_percent():
    checks = collective_checks()
    sends = checks[(checks.operation == "sendrecv") | ((checks.operation == "alltoall") & (checks["size"] > 2**25))]
    assert len(sends) > 60
    assert sends.error.abs().max() < 0.3


@pytest.mark.parametrize(("schedule", "is_slowed"), [("1f1b", True), ("overlapped", False)])
def test_only_a_long_pipeline_in_one_communicator_is_short_of_channels(schedule, is_slowed):
    layout = {"gpus": 128, "batch": 64, "tensor": 8, "pipeline": 16, "interleave": 1, "schedule": schedule}
    s = load("h100-cluster", {"job": layout})
    with_all_channels = s.with_values({"collective.channel_bandwidth": "unlimited"})
    assert (ask("step", s).time_pipeline > 1.5 * ask("step", with_all_channels).time_pipeline) == is_slowed
