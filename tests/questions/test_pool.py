import pytest

from clusterbook import ask, load
from clusterbook.errors import AnswerWarning


def test_one_job_is_the_spares_and_goodput_questions():
    pool, spares = ask("pool", "gb300-cluster"), ask("spares", "gb300-cluster")
    assert (pool.domains, pool.availability) == (spares.domains, spares.availability)
    assert pool.goodput == ask("goodput", "gb300-cluster").goodput
    assert float(ask("pool", load("gb300-cluster", {"job.mix": [4096]})).goodput) == pytest.approx(float(pool.goodput))


def test_jobs_take_whole_domains_and_are_weighted_by_size():
    s = load("textbook", {"spares.slice": 64, "spares.reserve": "10%", "cost.gpu": "1000 USD"})
    pool = ask("pool", s.with_values({"job.mix": [6400, 65, 65]}))
    assert (pool.domains_needed, pool.domains, pool.price_of_gpus) == (104, 115, 115 * 72 * 1000)
    large, small = (float(ask("goodput", s.with_values({"job.gpus": gpus})).goodput) for gpus in (6400, 65))
    assert float(pool.goodput) == pytest.approx((6400 * large + 130 * small) / 6530)


JOBS = [{"job.gpus": 12_000, "site.jobs": 5}, {"job.mix": [4096, 1000, 1000]}]


@pytest.mark.parametrize("name", ["prometheus", "h100-cluster"])
@pytest.mark.parametrize("jobs", JOBS)
def test_several_jobs_have_one_order_and_one_goodput(name, jobs):
    s = load(name, jobs)
    pool, spares = ask("pool", s), ask("spares", s)
    for result in ("domains", "domains_needed", "gpus_provisioned", "availability"):
        assert pool[result].item() == pytest.approx(spares[result].item())
    assert pool.goodput.item() == pytest.approx(ask("goodput", s).goodput.item())


@pytest.mark.parametrize("question", ["spares", "reserve", "goodput", "pool", "simulate"])
def test_equal_jobs_give_what_one_gives_so_many_times(question):
    one = load("gb300-cluster", {"job.gpus": 3000, "storage.bandwidth": "100 GB/s"})
    seven = one.with_values({"job.gpus": 21_000, "site.jobs": 7, "storage.bandwidth": "700 GB/s"})
    amounts = {
        "domains",
        "domains_needed",
        "gpus_provisioned",
        "active_gpus",
        "racks",
        "interruptions",
        "price_of_gpus",
    }
    alone, together = ask(question, one), ask(question, seven)
    for result in alone:
        assert together[result].item() == pytest.approx(alone[result].item() * (7 if result in amounts else 1)), result


@pytest.mark.parametrize("question", ["spares", "reserve", "goodput", "pool", "simulate", "sparing"])
def test_a_job_larger_than_the_site_is_named(question):
    with pytest.warns(AnswerWarning, match=r"GPUs, but site\.gpus is 1,024"):
        ask(question, load("h100-cluster", {"site.gpus": 1024}))
