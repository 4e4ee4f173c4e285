import numpy as np
import pytest

from clusterbook import ask, load, sweep
from clusterbook.cluster.supply import availability, clustering
from clusterbook.models.failure.fault_log import synthetic_outages

DAY = 86_400
RACKS = {"job.gpus": 68 * 30, "spares.slice": 68, "failures.domain_mtbf": "never", "failures.mtbf": "20,000 h"}


def test_availability_of_racks_agrees_with_a_century_of_synthetic_faults():
    s, span, racks, trays = load("gb300-cluster", RACKS), 36_500 * DAY, 32, 18
    rng = np.random.default_rng(0)
    log = synthetic_outages(racks * trays, span, s["failures.mtbf"] / 4, s["failures.repair"], clustering(s), rng)
    times, rack = np.arange(0, span, DAY), log.node // trays
    down = [
        np.searchsorted(log.start[rack == each], times) - np.searchsorted(np.sort(log.end[rack == each]), times)
        for each in range(racks)
    ]
    short = np.mean((np.array(down) > 1).sum(axis=0) > racks - 30)
    assert 1 - availability(s, racks) == pytest.approx(short, rel=0.15)


def test_the_smallest_reserve_is_the_first_that_meets_the_target():
    s, swings = load("h100-cluster"), np.array([0, 0.5, 1.1, 3])
    installed = np.arange(512, 640)[:, None]
    met = availability(s.with_si({"failures.bad_spread": swings}), installed) >= s["spares.target"]
    found = sweep("reserve", s, {"failures.bad_spread": swings}).domains.values
    assert list(found) == list(512 + met.argmax(axis=0))
    assert (np.diff(found) > 0).all()


def test_the_shape_of_repairs_matters_only_with_bad_weeks():
    def by_shape(swing):
        cases = ({"failures.bad_spread": swing, "failures.repair_spread": ratio} for ratio in (1, 10))
        return [ask("spares", load("h100-cluster", case)).availability.item() for case in cases]

    assert by_shape(0)[0] == by_shape(0)[1]
    assert by_shape(1)[0] < by_shape(1)[1]
