import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterbook import ask, load
from clusterbook.errors import InputError

ROUND = {  # 1,500 W of IT for each of 21,600 GPUs in three buildings, whose PUEs are 1.3, 1.2 and 1.3
    "site.gpus": 21600,
    "site.building_gpus": 7200,
    "site.cooling": ["closed-loop", "air-assisted"],
    "site.closed_loop_overhead": "30%",
    "site.air_assisted_overhead": "20%",
    "power.network": "200 W",
    "power.storage": "100 W",
    "power.conversion_loss": 0,
    "power.idle_share": "25%",
    "power.cap_exponent": 2,
}
PUE = 3.8 / 3


def site(values=None):
    return ask("site", load("textbook", ROUND | (values or {})))


def test_the_budget_adds_up_over_mixed_buildings():
    found = site()
    assert (found.buildings, found.status, found.speed) == (3, "uncapped", 1)
    assert found.it_power == pytest.approx(32.4e6)
    assert found.busy_site_power == pytest.approx(10.8e6 * (1.3 + 1.2 + 1.3))
    assert found.site_mean_power == pytest.approx(21600 * (1120 + 300) * PUE)
    assert found.idle_power == pytest.approx(21600 * 600 * PUE)


def test_water_and_heat_follow_each_buildings_kind():
    traits = {"closed_loop_evaporation": 0, "air_assisted_evaporation": 0.3}
    traits |= {"closed_loop_recovery": 0.9, "air_assisted_recovery": 0}
    found, building = site({f"site.{key}": value for key, value in traits.items()}), 7200 * 1420
    assert found.water == pytest.approx(building * 0.3 / 2.43e6 * 4 / 3)
    assert found.heat == pytest.approx(2 * building * 0.9)


def test_the_site_is_the_jobs_domains_unless_its_size_is_given():
    assert ask("site", "prometheus").gpus == 523 * 72


@given(megawatts=st.floats(1, 2000))
def test_the_gpus_fed_fit_and_one_more_domain_does_not(megawatts):
    fed = site({"power.ceiling": f"{megawatts} MW"}).gpus_fed.item()
    assert fed % 72 == 0
    assert fed * 1500 * PUE <= megawatts * 1e6 * (1 + 1e-9) < (fed + 72) * 1500 * PUE


def test_a_ceiling_forces_the_limit_that_just_meets_it():
    found = site({"power.ceiling": f"{21600 * (900 + 300) * PUE} W"})
    assert (found.gpu_limit, found.speed) == pytest.approx((900, 1 - (300 / 900) ** 2))
    assert found.status == "capped"


def test_the_least_efficient_building_slows_the_whole_job():
    found = site({"site.feed": f"{7200 * 1500 * 1.2} W"})  # just enough for the air-assisted building
    assert found.gpu_limit == pytest.approx(1500 * 1.2 / 1.3 - 300)
    assert (found.gpus_per_feed, found.gpus_fed) == (92 * 72, 3 * 92 * 72)


def test_a_kind_that_no_building_has_limits_nothing():
    values = {"site.gpus": 7200, "site.cooling": ["air-assisted", "closed-loop"], "site.feed": "12.96 MW"}
    assert site(values).gpus_per_feed == 7200


def test_a_ceiling_below_idle_draw_is_reported():
    found = site({"power.ceiling": "16 MW"})
    assert (found.speed, found.status) == (0, "the ceiling is below idle draw")


def test_a_site_needs_a_kind_of_cooling():
    with pytest.raises(InputError, match=r"site\.cooling: is empty"):
        site({"site.cooling": []})


def test_an_automatic_feed_fits_the_whole_domains_of_a_full_building():
    assert site({"site.building_gpus": 7250}).gpus_per_feed == 7200


def test_spares_idle_under_the_cap_but_count_as_busy_in_the_peak():
    busy, idle = 64 * 100, 72 * 102 * 600 * 1.25
    values = {
        "site.gpus": "auto",
        "job.gpus": busy,
        "site.cooling": ["closed-loop"],
        "site.closed_loop_overhead": "25%",
    }
    found = site(values | {"power.ceiling": f"{idle + busy * 450 * 1.25} W"})
    assert (found.gpus_busy, found.gpu_limit, found.busy_site_power) == pytest.approx(
        (busy, 750, 72 * 102 * 1500 * 1.25)
    )


def test_the_network_and_storage_that_are_described_draw_power_once():
    s = load("h100-cluster", {"storage.dataset": "100 PB", "storage.regional_flash": "10 PB"})
    found, nodes, fabric = (ask(question, s) for question in ("site", "storage_nodes", "fabric"))
    assert found.storage_power == pytest.approx((nodes.disk_power + nodes.flash_power).item())
    network = fabric.switches * 128 * s["power.switch_port"] + fabric.optics * s["power.optic"]
    assert found.network_power == pytest.approx(network.item())
    stated = ask("site", s.with_values({"power.network": "0 W", "power.storage": "10 W"}))
    assert found.it_power - found.network_power - found.storage_power == pytest.approx(
        stated.it_power - 10 * found.gpus
    )


def test_mixed_platforms_draw_the_mean_of_their_own_draws():
    fixed = {"power.storage": "50 W", "site.other_platforms": []}
    names = ["catalina", "clemente", "san-miguel"]
    each = [
        ask("site", load("prometheus", fixed | {"hardware.platform": name})).busy_site_power.item() for name in names
    ]
    mixed = ask("site", load("prometheus", fixed | {"site.other_platforms": names[1:]}))
    assert mixed.busy_site_power == pytest.approx(sum(each) / 3)
