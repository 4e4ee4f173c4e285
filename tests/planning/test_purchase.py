"""The choice between platforms, and the bill of materials."""

import pytest

from clusterbook import InputError, ask, load, purchase

SMALL = {"model.name": "llama3-8b", "job.tokens": "100B", "job.deadline": "2 d"}


def scenario(platforms, quotes=(), **values):
    return load("h100-cluster", SMALL | {"hardware.candidates": platforms, "cost.quotes": list(quotes)} | values)


@pytest.fixture(scope="module")
def at_our_prices():
    return purchase(scenario(["gb200", "gb300"]))


def test_no_winner_is_named_where_a_guessed_price_decides(at_our_prices):
    assert at_our_prices.prices.basis["gb300"] == "our guess"
    assert at_our_prices.winner is None


def test_at_the_price_at_which_a_platform_wins_the_runs_cost_the_same(at_our_prices):
    leader, rival = at_our_prices.prices.index
    quoted = scenario([rival], [f"{rival} = {at_our_prices.prices.wins_below[rival]} USD"])
    cost = ask("cluster", quoted.with_values(at_our_prices.designs[rival].values)).cost.item()
    assert cost == pytest.approx(at_our_prices.designs[leader].cost, rel=1e-6)


def test_quotes_settle_the_choice():
    found = purchase(scenario(["h100", "b200"], ["h100 = 5000 USD", "b200 = 90000 USD"]))
    assert found.winner == found.first.platform == "h100"


def test_a_platform_that_no_run_checks_does_not_win_at_any_price():
    found = purchase(scenario(["h100", "mi300x"], ["h100 = 90000 USD", "mi300x = 1000 USD"]))
    assert (found.first.platform, found.winner) == ("mi300x", None)


def test_the_bill_of_materials_is_the_design(at_our_prices):
    first, bill = at_our_prices.first, at_our_prices.materials.set_index("item").quantity
    network = ask("fabric", scenario([]).with_values(first.values))
    assert (bill["GPUs"], bill["Racks"], bill["Buildings"]) == (first.gpus_provisioned, first.racks, 1)
    assert (bill["Switches"], bill["Optics"]) == (network.site_switches, network.site_optics)
    assert bill["Site power"] == pytest.approx(first.site_power / 1e6, rel=0.005)


def test_an_assumption_that_moves_only_money_leaves_the_time_alone(at_our_prices):
    life = at_our_prices.assumptions.loc["cost.gpu_life"]
    assert life.cost_low < at_our_prices.first.cost < life.cost_high
    assert life.time_low == life.time_high == pytest.approx(at_our_prices.first.time_to_train, rel=0.02)


def test_if_no_platform_can_run_the_job_each_says_why():
    with pytest.raises(InputError, match="a100: It has no fp8 units"):
        purchase(scenario(["a100"], **{"job.precision": "fp8"}))
