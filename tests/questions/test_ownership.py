import math

import numpy as np
import pytest
from pytest import approx

from clusterbook import ask, load, plan, sweep
from clusterbook.errors import AnswerWarning, InputError
from clusterbook.validation.cost_check import cost_check

HOURS = 8766
ROUND = {  # 1,024 GPUs and 64 spares
    "job.gpus": 1024,
    "spares.reserve": "6.25%",
    "cost.gpu": "30000 USD",
    "cost.rent": "3 USD/h",
    "cost.gpu_life": "4 years",
    "cost.building_life": "20 years",
    "cost.resale": "20%",
    "cost.capital_rate": "10%",
    "cost.use": "50%",
}

FREE_STORAGE = {"cost.disk": "0 USD/TB", "cost.flash": "0 USD/TB", "cost.storage_node": "0 USD"}
ON_DEMAND = FREE_STORAGE | {"cost.rent_term": "0 s"}


def scenario(values=None):
    return load("h100-cluster", ROUND | (values or {}))


def own(values=None):
    return {name: result.item() for name, result in ask("ownership", scenario(values)).items()}


def test_capital_is_the_bill_of_materials_at_its_prices():
    s = scenario({"storage.regional_flash": "1 PB"})
    found, fabric, nodes, run = (ask(name, s) for name in ("ownership", "fabric", "storage_nodes", "cluster"))
    disks = nodes.disk_power / s["storage.disk_power"] * s["storage.disk_size"]
    flash_nodes = nodes.flash_nodes + nodes.checkpoint_nodes
    drives = disks * s["cost.disk"] + flash_nodes * s["storage.flash_node_size"] * s["cost.flash"]
    parts = {
        "capex_servers": 1024 * 30_000,
        "capex_spares": 64 * 30_000,
        "capex_network": fabric.switches * 128 * s["cost.switch_port"] + fabric.optics * s["cost.optic"],
        "capex_storage": drives + (nodes.disk_nodes + flash_nodes) * s["cost.storage_node"],
        "capex_building": run.site_power * s["cost.building"],
    }
    assert {name: found[name].item() for name in parts} == approx({name: float(usd) for name, usd in parts.items()})
    assert found.capex == approx(float(sum(parts.values())))


def test_a_year_is_annuities_and_upkeep():
    s, found = scenario(), own()
    run, idle = ask("cluster", s), ask("site", s).idle_power.item()
    hardware, building = found["capex"] - found["capex_building"], found["capex_building"]
    annuities = hardware * (1 - 0.2 / 1.1**4) * 0.1 / (1 - 1.1**-4) + building * 0.1 / (1 - 1.1**-20)
    electricity = ((run.energy / run.time_to_train).item() + idle) / 2 / 1000 * HOURS * 0.08
    assert found["yearly_servers"] == approx(1024 * 30_000 * 0.8 / 4)
    assert found["yearly_electricity"] == approx(electricity)
    assert found["yearly_cost"] == approx(annuities + electricity + 1088 * 200 + 0.02 * hardware)
    assert sum(usd for name, usd in found.items() if name.startswith("yearly_")) == approx(2 * found["yearly_cost"])


def test_a_renter_pays_for_the_time_lost_to_faults_but_not_for_the_reserve():
    values = ON_DEMAND | {"failures.mtbi": "5000 h", "storage.prefetch_window": "1 h"}
    found, goodput = own(values), ask("goodput", scenario(values)).goodput.item()
    assert goodput < 0.9
    assert found["rented_yearly_cost"] == approx(1024 * 3 * HOURS / 2)
    assert found["rented_per_useful_gpu_hour"] == approx(3 / goodput)
    assert found["cost_per_useful_gpu_hour"] == approx(found["yearly_cost"] / (1024 * HOURS / 2 * goodput))


def test_owning_and_renting_cost_the_same_at_the_break_even():
    dear = {"cost.rent": "6 USD/h"}
    use = own(dear)["break_even_use"]
    around = sweep("ownership", scenario(dear), {"cost.use": use * np.array([0.9, 1, 1.1])})
    assert list(np.sign((around.yearly_cost / around.rented_yearly_cost - 1).round(9))) == [1, 0, -1]


def test_a_contracts_price_raises_the_break_even_only_if_idle_hours_are_free():
    def at(quote):
        return own(FREE_STORAGE | {"cost.electricity": "0 USD/kWh", "cost.quotes": [f"h100 = {quote}"]})

    by_the_hour, committed = at("2.5 USD/h"), at("2.5 USD/h for 1 year")
    assert by_the_hour["break_even_use"] == approx(by_the_hour["yearly_cost"] / (1024 * HOURS * 2.5))
    assert committed["break_even_use"] < by_the_hour["break_even_use"]


def test_a_rent_below_the_electricity_never_breaks_even():
    assert own(FREE_STORAGE | {"cost.rent": "0.01 USD/h"})["break_even_use"] == math.inf


def test_colocation_is_a_fee_in_place_of_capital():
    values = {"cost.colocated": True, "cost.colocation": "2000 USD/kW/year"}
    found, s = own(values), scenario(values)
    kilowatts = (ask("cluster", s).site_power / ask("site", s).pue).item() / 1000
    assert (found["capex_building"], found["yearly_building"]) == approx((0, 2000 * kilowatts))


def test_a_larger_site_is_filled_with_more_such_jobs():
    alike = FREE_STORAGE | {"power.storage": "50 W", "site.building_gpus": 1088, "fabric.buildings": 1}
    two, six = (own(alike | {"site.gpus": jobs * 1088}) for jobs in (2, 6))
    assert six["capex"] == approx(3 * two["capex"])
    assert (six["cost_per_million_tokens"], six["break_even_use"]) == approx(
        (two["cost_per_million_tokens"], two["break_even_use"])
    )


def test_one_file_holds_quotes_for_several_platforms(tmp_path):
    quotes = ["h100 = 25,000 USD", "b200 = $50k", "b200=5 USD/h"]
    (file := tmp_path / "quotes.yaml").write_text(f"extends: h100-cluster\nvalues:\n  cost.quotes: {quotes}\n")
    for platform, price in {"h100": 25_000, "b200": 50_000}.items():
        s = load(file, FREE_STORAGE | {"hardware.platform": platform, "cost.use": 1})
        found = ask("ownership", s)
        assert found.capex_servers == approx(4096 * price)
        assert found.rented_yearly_cost == approx(4096 * HOURS * (5 if platform == "b200" else 1.3), rel=0.002)


def test_mixed_platforms_each_have_their_own_price():
    values = {"site.other_platforms": ["clemente"], "cost.quotes": ["catalina = 40000 USD", "clemente = 60000 USD"]}
    assert ask("ownership", load("prometheus", values)).capex_servers == approx(32768 * 50_000)
    values = {"site.other_platforms": ["clemente"], "cost.gpu": "1000 USD"}
    assert ask("ownership", load("prometheus", values)).capex_servers == approx(32768 * 1000)


@pytest.mark.parametrize(
    "quotes",
    [
        ["h100"],
        ["h100 = 31"],
        ["h100 = 3 W"],
        ["h100 = 2 USD/h for ever"],
        ["h100 = 2 USD/h for auto"],
        ["h100 = 1 USD", "h100 = 2 USD"],
    ],
)
def test_a_quote_that_cannot_be_used_is_refused(quotes):
    with pytest.raises(InputError, match=r"cost\.quotes: .*h100"):
        own({"cost.quotes": quotes})


@pytest.mark.parametrize("dash", ["- ", ""])
def test_a_quote_written_with_a_colon_is_shown_its_form(tmp_path, dash):
    path = tmp_path / "my.yaml"
    path.write_text(f"extends: h100-cluster\nvalues:\n  cost.quotes:\n    {dash}h100: 29000 USD\n")
    with pytest.raises(InputError, match=r"line 3: cost\.quotes: 'h100: 29000 USD' .* like 'h100 = 31000 USD'"):
        load(path)


def test_a_quote_for_no_platform_is_named():
    with pytest.warns(AnswerWarning, match="'h1000' is no platform.*h100"):
        own({"cost.quotes": ["h1000 = 1 USD"]})


def test_the_check_sets_our_costs_beside_the_published_estimates():
    table = cost_check()
    h100 = table.loc["h100, a GPU-hour"]
    ours = ask("ownership", "h100-cluster").cost_per_gpu_hour.item()
    assert (h100["ours"], h100["difference"]) == approx((ours, ours / ((1.30 + 1.69) / 2) - 1))
    assert table.loc["1 GW of gb200, capital", "theirs"] == 38e9
    assert table["difference"].abs().max() < 0.5


def test_a_plan_has_the_same_capital_as_ownership():
    s = load("gb300-cluster", {"cost.quotes": ["gb300 = 50000 USD"]})
    found = plan(s, availability=0.99)
    owned, best = ask("ownership", s.with_values(found.values)), found.options.iloc[0]
    assert best["price_of_gpus"] == approx(50_000 * owned.gpus.item())
    assert best["capex"] == approx(owned.capex.item())


def test_a_price_stated_for_one_platform_does_not_follow_the_site_to_others():
    s = load("prometheus", {"cost.gpu": "1000 USD"})
    moved = {"hardware.platform": "gb300", "site.other_platforms": ["san-miguel"]}
    assert ask("ownership", s.with_values(moved)).capex == ask("ownership", load("prometheus", moved)).capex


@pytest.mark.parametrize(
    ("values", "nodes"),
    [
        ({"storage.bandwidth": "1 TB/s"}, 160),  # at 50 Gb/s a node
        ({"storage.bandwidth": "7 TB/s"}, 256),  # 128 hosts can use no more than 100 Gb/s each
        ({"checkpoint.durable_bandwidth": "2.5 TB/s"}, 400),
        ({"checkpoint.size": "160 TB"}, 500),  # 100 are kept, at 32 TB a node
    ],
)
def test_storage_has_the_bandwidth_and_room_that_checkpoints_rely_on(values, nodes):
    assert ask("storage_nodes", scenario(values)).checkpoint_nodes == nodes


@pytest.mark.parametrize("tokens", ["100B", "3T", "15T", "60T"])
def test_a_run_is_rented_on_the_cheapest_term_that_covers_it(tokens):
    values = FREE_STORAGE | {"job.tokens": tokens}
    hours = ask("cluster", scenario(values)).time_to_train.item() / 3600
    month, offers = HOURS / 12, [3 * hours]
    for months in range(1, 37):
        price = 3 * 0.44 ** math.sqrt(months / 36)
        offers.append(price * math.ceil(hours / (months * month)) * months * month)
    assert own(values)["rent_cost"] == approx(1024 * min(offers))


def test_a_commitment_is_paid_for_while_idle():
    found = own(FREE_STORAGE | {"cost.rent_term": "3 years", "job.tokens": "1T"})
    assert found["rent_cost"] == approx(1024 * 3 * 0.44 * 3 * HOURS)
    assert found["rented_yearly_cost"] == approx(1024 * 3 * 0.44 * HOURS)


def test_quoted_rents_are_the_only_offers_and_are_not_discounted():
    quotes = FREE_STORAGE | {"cost.quotes": ["h100 = 4 USD/h", "h100 = 2 USD/h for 1 year"]}
    short, long = (own(quotes | {"job.tokens": tokens}) for tokens in ("1T", "15T"))
    assert (short["rent_term"], short["rent_per_gpu_hour"]) == approx((0, 4))
    assert (long["rent_term"], long["rent_cost"]) == approx((3600 * HOURS, 1024 * 2 * HOURS))


def test_owning_never_pays_if_a_contract_costs_less_than_full_use():
    found = own({"cost.rent": "2 USD/h", "cost.use": "100%"})
    assert found["rented_yearly_cost"] < found["yearly_cost"]
    assert found["break_even_use"] > 1
