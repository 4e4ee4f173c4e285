from itertools import product

import numpy as np
import pytest
from scipy import stats

from clusterbook.models.failure.bursts import Clustering
from clusterbook.models.failure.supply import Domain, availability, best_placement, mean_job_size, usable
from clusterbook.models.failure.zones import Zoning

DOMAIN = Domain(8, 8, 8, 8e6, 3e4, np.inf, 1.0, Clustering(1.0, 0.0, 1e6, 1.0))


def each_zone(needed, installed, zoning):
    kinds = best_placement(DOMAIN, needed, installed, zoning)
    return [(int(working), int(spare)) for number, working, spare in kinds for _ in range(int(number))]


def test_every_working_domain_is_placed_in_whole_groups_and_no_zone_overflows():
    rng = np.random.default_rng(0)
    for _ in range(300):
        needed, size = rng.integers(1, 200), rng.integers(1, 80)
        group, installed = rng.integers(1, min(size, needed) + 1), needed + rng.integers(0, 60)
        working, spare = np.transpose(each_zone(needed, installed, Zoning(size, group)))
        assert working.sum() == needed
        assert spare.sum() <= installed - needed
        assert np.all((working > 0) & (spare >= 0) & (working + spare <= size))
        assert np.all(working[:-1] % group == 0)


def test_the_zones_of_metas_paper():
    assert each_zone(28 * 32, 1024, Zoning(256, 32)) == [(224, 32)] * 4
    assert each_zone(28 * 36, 1024, Zoning(256, 36)) == [(252, 4)] * 4


def test_availability_and_size_are_those_of_every_state_of_the_zones():
    zoning, healthy = Zoning(8, 2), usable(DOMAIN)
    zones = each_zone(15, 19, zoning)
    whole = size = 0.0
    for up in product(*(range(working + spare + 1) for working, spare in zones)):
        chance = stats.binom.pmf(up, np.sum(zones, axis=1), healthy).prod()
        serving = np.minimum(up, np.transpose(zones)[0]).sum()
        whole, size = whole + chance * (serving == 15), size + chance * serving / 15
    assert len(zones) == 3
    assert availability(DOMAIN, 15, 19, zoning) == pytest.approx(whole)
    assert mean_job_size(DOMAIN, 1, 15, 19, zoning) == pytest.approx(size)


@pytest.mark.parametrize(("needed", "size", "group"), [(60, 32, 1), (100, 16, 4), (30, 32, 8), (97, 25, 5)])
def test_more_spares_never_do_harm_and_zones_never_help(needed, size, group):
    installed = needed + np.arange(needed)
    zoned = availability(DOMAIN, needed, installed, Zoning(size, group))
    assert np.all(np.diff(zoned) > -1e-12)
    assert np.all(zoned <= availability(DOMAIN, needed, installed) + 1e-12)
