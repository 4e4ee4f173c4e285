"""Replicas that train apart (DiLoCo), and the link between distant sites."""

import numpy as np
import pytest
from pytest import approx

from clusterbook import ask, load, sweep
from clusterbook.cluster.replicas import sync_worth
from clusterbook.errors import AnswerWarning

pytestmark = pytest.mark.filterwarnings("ignore::clusterbook.errors.AnswerWarning")

TWO_SITES = load(
    "h100-cluster",
    {
        "model.name": "llama3-8b",
        "job.gpus": 512,
        "job.batch": 256,
        "site.building_gpus": 256,
        "fabric.distance": "500 km",
    },
)
STREAMING = {"job.sync_steps": 100, "job.sync_bits": 4, "job.sync_overlap": True}
# Llama 3's shape with 42 layers, on 14 servers. Each takes 128 sequences a step.
INTELLECT = {
    "model": {"name": "llama3-8b", "layers": 42},
    "job": {"gpus": 112, "batch": 128, "sharding": "full", "sync_steps": 100, "sync_bits": 8, "sync_replicas": 14},
}


def use_of_gpus(s):
    return 1 / (1 + ask("distance", s).split_slowdown.item())


def test_sites_beyond_a_campus_share_a_carriers_link_and_the_answer_says_so():
    with pytest.warns(AnswerWarning) as said:
        found = ask("distance", TWO_SITES)
    assert any("carrier's link of 1.6 Tb/s" in str(each.message) for each in said)
    assert 8 * found.site_link.item() == approx(1.6e12)
    assert found.step.item() == approx(ask("step", TWO_SITES.with_values({"fabric.site_link": "1.6 Tb/s"})).step.item())
    on_campus = ask("distance", TWO_SITES.with_values({"fabric.distance": "5 km"}))
    assert 8 * on_campus.site_link.item() == approx(256 * 400e9 / 2.8)


def test_one_step_between_synchronisations_is_ordinary_data_parallelism():
    s = TWO_SITES.with_values(STREAMING | {"job.sync_replicas": 4})
    swept = sweep("cluster", s, {"job.sync_steps": [1, 100]}).time_to_train.values
    assert swept == approx([ask("cluster", each).time_to_train.item() for each in (TWO_SITES, s)])
    assert sync_worth(s.with_values({"job.sync_steps": 1})) == 1


def test_a_replica_has_the_step_and_the_faults_of_a_job_of_its_size_and_then_waits():
    apart = TWO_SITES.with_values({"job.sync_steps": 50, "job.sync_bits": 8, "fabric.site_link": "10 Gb/s"})
    alone = TWO_SITES.with_values({"job.gpus": 256})
    found, one = ask("step", apart), ask("step", alone)
    sync = found.parameters.item() / (0.8 * 10e9 / 8)  # two replicas swap a byte for each weight
    assert (found.replicas, found.batch) == (2, 256)
    assert found.sync_time.item() == approx(sync, rel=0.002)
    assert found.step.item() == approx(one.step.item() + sync / 50, rel=0.001)
    assert found.tokens_per_second.item() == approx(2 * 256 * 8192 / found.step.item())
    assert ask("goodput", apart).goodput.item() == approx(ask("goodput", alone).goodput.item(), abs=0.002)


def test_a_replicas_own_buildings_do_not_use_the_link_between_sites():
    s = TWO_SITES.with_values(STREAMING | {"job.sync_replicas": 2, "site.building_gpus": 128})
    assert ask("step", s).buildings == 2
    assert use_of_gpus(s.with_values({"fabric.site_link": "10 Gb/s"})) > 0.99


def test_more_replicas_teach_less_by_the_published_law():
    s = TWO_SITES.with_values(STREAMING | {"job.sync_replicas": 8})
    more_tokens = 1 / sync_worth(s)
    assert 8**0.0116 * more_tokens**-0.049 == approx(1)
    assert sync_worth(s.with_values({"job.sync_steps": 1000})) < sync_worth(s)


def test_streaming_diloco_keeps_95_percent_of_the_gpus_busy_at_between_1_and_5_gigabits():
    s = TWO_SITES.with_values(STREAMING)
    slow, fast = (use_of_gpus(s.with_values({"fabric.site_link": link})) for link in ("1 Gb/s", "5 Gb/s"))
    assert slow < 0.95 < fast
    assert use_of_gpus(TWO_SITES.with_values({"fabric.site_link": "100 Gb/s", "job.crossing": "data"})) < 0.95


@pytest.mark.parametrize(
    ("link", "distance", "measured"), [("4 Gb/s", "4000 km", 0.96), ("500 Mb/s", "15000 km", 0.83)]
)
def test_intellect_1_computes_for_its_published_share_of_the_time(link, distance, measured):
    """The links, and the batch of a server, are assumed. So this checks the scale of the wait, and no more."""
    s = load("h100-cluster", INTELLECT | {"fabric.site_link": link, "fabric.distance": distance})
    assert use_of_gpus(s) == approx(measured, abs=0.04)
    assert np.isclose(ask("step", s).parameters, 10.2e9, rtol=0.01)
