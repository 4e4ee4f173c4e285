import numpy as np
import pytest

from clusterbook import ask, load
from clusterbook.errors import InputError


def test_nvlinks_count_spares_too():
    assert ask("fleet", "prometheus").nvlinks == 37_656 * 18


@pytest.mark.parametrize(("platform", "links"), [("a100", 12), ("h100", 18)])
def test_nvlinks_follow_the_platform(platform, links):
    s = load("prometheus", {"hardware.platform": platform, "job.gpus": 8, "spares": {"slice": "auto", "reserve": 0}})
    assert ask("fleet", s).nvlinks == 8 * links


def test_weak_trays_match_a_drawn_population():
    s = load("prometheus", {"failures.service_life": "120 d"})
    rng, count = np.random.default_rng(0), 200_000
    rate = s["failures.weak_factor"] * 2 / (47_000 * 3600 / 0.78)
    passed = rng.exponential(1 / (rate * s["failures.burn_in_stress"]), count) > s["failures.burn_in"]
    escaped = passed & (rng.random(count) > s["failures.weak_flagged"])
    faults = escaped * np.minimum(rng.poisson(rate * s["failures.service_life"], count), s["failures.retire_after"])
    answer = ask("fleet", s)
    assert answer.weak_caught == pytest.approx(1 - escaped.mean(), rel=0.01)
    assert answer.weak_faults == pytest.approx(37_656 / 2 * s["failures.weak_share"] * faults.mean(), rel=0.01)


def test_masking_three_faults_in_four_hides_three_for_each_one_seen():
    values = {"failures.memory_share": "20%", "failures.memory_masked": "75%", "failures.link_masked": 0}
    answer = ask("fleet", load("prometheus", values))
    assert answer.mtbi_unmasked == pytest.approx(47_000 * 3600 / (0.8 + 0.2 * 4))
    assert answer.domains_rebalanced == 0


@pytest.mark.parametrize(("share", "waves"), [("10%", 10), ("30%", 4), ("100%", 1)])
def test_a_rollout_takes_whole_waves(share, waves):
    assert ask("fleet", load("prometheus", {"site.wave_share": share})).rollout == waves * 1800


def test_a_pod_that_waits_for_every_host_takes_the_stated_time():
    assert ask("fleet", load("prometheus", {"site.pod_stragglers": 0})).pod_upgrade == pytest.approx(7 * 3600)


def test_a_host_slower_than_its_pod_is_refused():
    with pytest.raises(InputError, match=r"site\.host_upgrade.*Lower it"):
        ask("fleet", load("prometheus", {"site.host_upgrade": "8 h", "site.pod_upgrade": "7 h"}))
