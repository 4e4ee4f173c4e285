import gc
import weakref

import numpy as np
import pytest

from clusterbook import ask, load
from clusterbook.cluster import jobs
from clusterbook.errors import AnswerWarning
from clusterbook.scenario.recording import recorded

BASE = {"spares.reserve": "10%", "storage.bandwidth": "120 GB/s"}


def cluster(values):
    return load("h100-cluster", BASE | values)


def test_equal_jobs_split_the_gpus_and_the_storage_and_keep_their_own_spares():
    s = cluster({"job.gpus": 290, "site.jobs": 3})
    (group,) = jobs.jobs(s)
    assert (group.number, group.gpus, group.scenario["storage.bandwidth"]) == (3, 96, 40e9)
    assert (jobs.active_gpus(s), jobs.domains_in_use(s), jobs.installed_domains(s)) == (288, 36, 3 * (12 + 2))


def test_a_mix_shares_one_reserve_but_no_domain():
    s = cluster({"job.mix": [12, 96, 12]})
    assert [(g.number, g.gpus, g.scenario["storage.bandwidth"]) for g in jobs.jobs(s)] == [(1, 96, 96e9), (2, 12, 12e9)]
    assert (jobs.job_count(s), jobs.domains_in_use(s), jobs.installed_gpus(s)) == (3, 12 + 2 + 2, 8 * (16 + 2))
    assert jobs.mean_over_jobs(s, lambda job: job["job.gpus"]) == pytest.approx((96**2 + 2 * 12**2) / 120)
    assert jobs.total_over_jobs(s, lambda job: job["storage.bandwidth"]) == pytest.approx(120e9)


@pytest.mark.parametrize("values", [{"site.jobs": 4}, {"job.mix": [64, 32]}])
def test_a_job_is_not_cut_up_a_second_time(values):
    job = jobs.largest_job(cluster(values))
    assert jobs.largest_job(job) is job


def test_the_number_of_jobs_can_be_an_array():
    s = cluster({"job.gpus": 96}).with_si({"site.jobs": np.array([1, 4])})
    assert list(jobs.installed_domains(s)) == [12 + 2, 4 * (3 + 1)]


def test_a_platform_named_twice_has_two_shares():
    s = load("prometheus", {"site.other_platforms": ["clemente", "clemente"]})
    assert jobs.mean_over_platforms(s, lambda p: p["hardware.domain_power"]) == pytest.approx((120e3 + 2 * 135e3) / 3)


@pytest.mark.parametrize("question", ["site", "power", "fabric", "cluster", "ownership"])
def test_jobs_larger_than_the_site_are_named(question):
    with pytest.warns(AnswerWarning, match=r"take 112 GPUs, but site\.gpus is 88"):
        ask(question, cluster({"job.mix": [64, 32], "site.gpus": 88, "model.name": "llama3-8b"}))


def test_what_is_worked_out_once_is_shared_and_then_freed():
    def ask_twice(s):
        assert jobs.platforms(s)[1] is jobs.platforms(s)[1]
        return weakref.ref(jobs.platforms(s)[1])

    other, _ = recorded(ask_twice, load("prometheus-million"))
    gc.collect()
    assert other() is None
