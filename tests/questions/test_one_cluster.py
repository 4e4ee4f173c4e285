"""Every question describes the same cluster. The scenarios are random, valid and seeded."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

from clusterbook import load
from clusterbook.questions import find_question

pytestmark = pytest.mark.parametrize("seed", range(12))
BASES = ["h100-cluster", "gb300-cluster", "prometheus"]


def answer(question, s):
    return find_question(question).answer(s)


def one_job(rng):
    def between(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    values = {
        "job.gpus": 64 * round(between(4, 500)),
        "model.name": str(rng.choice(["llama3-8b", "llama3-70b", "deepseek-v3"])),
        "spares.reserve": round(between(0.03, 0.2), 3),
        "failures.mtbi": f"{between(2e4, 2e5):.0f} h",
        "recovery.paft": bool(rng.integers(2)),
        "site.building_gpus": round(between(2000, 30_000)),
        "fabric.distance": f"{between(1, 300):.1f} km",
        "storage.bandwidth": f"{between(50, 5000):.0f} GB/s",
        "storage.regional_flash": f"{between(0.1, 20):.1f} PB",
        "cost.use": round(rng.uniform(0.3, 1), 2),
        "cost.colocated": bool(rng.integers(2)),
    }
    return load(str(rng.choice(BASES)), values)


@cache
def whole_site(seed):
    """One job, equal jobs or a mix, in turn. Some sites have a second platform, and half have a ceiling that binds."""
    rng = np.random.default_rng(seed)
    s = one_job(rng)
    gpus, jobs = s["job.gpus"], int(rng.integers(2, 9))
    kinds = [{}, {"job.gpus": jobs * gpus, "site.jobs": jobs}, {"job.mix": [gpus, *[64 * jobs] * 2]}]
    s = s.with_values(kinds[seed % 3])
    if seed % 4 == 3:
        s = s.with_values({"site.other_platforms": ["h200" if s["hardware.platform"] == "h100" else "san-miguel"]})
    if seed % 2:
        s = s.with_si({"power.ceiling": rng.uniform(0.7, 0.85) * answer("site", s)["busy_site_power"]})
    return s


def assert_same(*figures):
    assert list(map(float, figures)) == approx([float(figures[0])] * len(figures), rel=1e-9)


def test_a_quantity_that_two_questions_report_is_the_same_in_both(seed):
    s = whole_site(seed)
    names = ["cluster", "site", "fabric", "spares", "pool", "goodput", "ownership", "storage_nodes", "step", "power"]
    cluster, site, fabric, spares, pool, goodput, owned, nodes, step, power = (answer(name, s) for name in names)
    order = cluster["gpus_provisioned"]
    assert_same(
        order, spares["gpus_provisioned"], pool["gpus_provisioned"], site["gpus"], fabric["gpus"], owned["gpus"]
    )
    assert_same(pool["active_gpus"], site["gpus_busy"], order * (1 - cluster["lost_spares"]))
    assert_same(cluster["goodput"], goodput["goodput"], pool["goodput"])
    assert_same(spares["availability"], pool["availability"])
    assert_same(site["buildings"], fabric["buildings"], fabric["hub_bandwidth"] / fabric["uplink"])
    assert step["buildings"] <= site["buildings"]
    assert_same(step["step"], power["period"])
    assert_same(site["storage_power"], nodes["disk_power"] + nodes["flash_power"])
    assert_same(site["network_power"], fabric["network_power"])
    assert_same(owned["capex_network"], fabric["capex_network"])
    assert_same(cluster["capex"], site["capex"], owned["capex"])
    assert_same(pool["price_of_gpus"], owned["capex_servers"] + owned["capex_spares"])
    assert_same(cluster["cost"], owned["cost_per_million_tokens"] * s["job.tokens"] / 1e6)


def test_site_and_cluster_use_one_cap(seed):
    s = whole_site(seed)
    cluster, site = answer("cluster", s), answer("site", s)
    reaches_the_cap = 1 - cluster["lost_spares"] - cluster["lost_downtime"] - cluster["lost_data"]
    assert_same(1 - cluster["lost_power"] / reaches_the_cap, site["speed"])
    assert cluster["energy"] / cluster["time_to_train"] <= site["site_mean_power"] <= cluster["site_power"]
    if seed % 2:
        assert site["status"] == "capped"
        assert_same(cluster["site_power"], s["power.ceiling"])
    else:
        assert cluster["site_power"] < site["busy_site_power"]


def test_the_run_is_its_steps_less_what_the_other_questions_lose(seed):
    s = whole_site(seed).with_values({"site.other_platforms": [], "job.mix": []})
    s = s.with_values({"job.layout_loss": 0, "job.software_loss": 0})
    kept = answer("goodput", s)["goodput"] * answer("site", s)["speed"] * (1 - answer("tiers", s)["time_stalled"])
    rate = s["job.tokens"] / answer("cluster", s)["time_to_train"]
    assert rate == approx(answer("step", s)["tokens_per_second"] * kept, rel=1e-3)


@pytest.mark.slow
def test_equal_jobs_give_what_one_gives_that_many_times(seed):
    """What the jobs share grows with them: the storage's bandwidth, and the power of network and storage."""
    rng = np.random.default_rng(seed)
    alike = {"power.network": "100 W", "power.storage": "50 W", "site.cooling": ["evaporative"]}
    one = one_job(rng).with_values(alike | {"storage.dataset": "3 PB"})
    jobs = int(rng.integers(2, 31))
    keys = ["job.gpus", "storage.bandwidth", "storage.copy_bandwidth", "storage.ingest_disk_bandwidth"]
    shared = {key: jobs * one[key] for key in keys}
    many = one.with_si(shared | {"site.jobs": jobs})
    times = {
        "spares": {"gpus_provisioned": jobs, "overhead_of_active": 1},
        "goodput": {"goodput": 1, "interval": 1},
        "step": {"step": 1, "mfu": 1, "tokens_per_second": jobs},
        "power": {"mean_power": jobs, "period": 1, "swing": 1},
        "site": {"busy_site_power": jobs, "site_mean_power": jobs},
        "cluster": {"time_to_train": 1 / jobs, "site_power": jobs, "energy": 1, "useful": 1},
        "ownership": {"capex_servers": jobs, "capex_spares": jobs},
    }
    for question, ratios in times.items():
        alone, together = answer(question, one), answer(question, many)
        assert {name: together[name] / alone[name] for name in ratios} == approx(ratios, rel=1e-4), question


@pytest.mark.slow
@pytest.mark.parametrize(
    "key",
    [
        "hardware.memory",
        "hardware.memory_bandwidth",
        "hardware.nvlink_bandwidth",
        "hardware.network_bandwidth",
        "storage.bandwidth",
        "storage.copy_bandwidth",
        "storage.host_bandwidth",
        "spares.reserve",
    ],
)
def test_more_memory_bandwidth_or_spares_never_does_harm(seed, key):
    """No ceiling binds, since more equipment would then take power from the GPUs."""
    s = one_job(np.random.default_rng(seed))
    found = answer("cluster", s.with_si({key: s[key] * np.array([1, 1.5, 4])}))
    times, fits = np.broadcast_arrays(found["time_to_train"], found["fits"], np.ones(3))[:2]
    times = np.where(fits, times, np.inf)
    assert np.all(times[1:] <= times[:-1] * 1.03)  # `auto` gives up that much for layers that divide evenly
