"""The choice between platforms, and the bill of materials."""

import pytest

from clusterbook import InputError, ask, load, purchase, size

SMALL = {"model.name": "llama3-8b", "job.tokens": "100B", "job.deadline": "2 d", "cost.use_after": "90%"}


def scenario(platforms, quotes=(), **values):
    return load("h100-cluster", SMALL | {"hardware.candidates": platforms, "cost.quotes": list(quotes)} | values)


@pytest.fixture(scope="module")
def at_our_prices():
    return purchase(scenario(["gb200", "gb300"], ["gb200 = 99 USD/h", "gb300 = 99 USD/h"]))  # so that both are bought


def test_no_winner_is_named_where_a_guessed_price_decides(at_our_prices):
    assert at_our_prices.prices.basis["gb300"] == "our guess"
    assert at_our_prices.winner is None


def test_the_best_supported_is_detailed_though_a_guess_is_cheaper(at_our_prices):
    assert (at_our_prices.offers.platform[0], at_our_prices.first.platform) == ("gb300", "gb200")


def test_at_the_price_at_which_an_offer_wins_the_runs_cost_the_same(at_our_prices):
    leader, rival = at_our_prices.prices.index
    design = at_our_prices.designs[rival]
    share = design.time_to_train / load("h100-cluster")["cost.gpu_life"]
    quote = f"{rival} = {at_our_prices.prices.wins_below[rival]} USD"
    quoted = scenario([rival], [quote], **{"cost.use": share + 0.9 * (1 - share)})
    cost = ask("cluster", quoted.with_values(design.values).quietly()).cost.item()
    assert cost == pytest.approx(at_our_prices.prices.cost[leader], rel=1e-6)


@pytest.mark.slow
def test_one_run_is_rented_until_enough_work_follows():
    alone = purchase(scenario(["b200"], **{"cost.use_after": "auto"}))
    assert (alone.first.route, alone.offer.cash, alone.offer.cost) == (
        "rent",
        *[pytest.approx(alone.first.rent_cost)] * 2,
    )
    use, rival = alone.turning_point
    routes = [purchase(scenario(["b200"], **{"cost.use_after": each})).first.route for each in (use - 0.01, use)]
    assert (rival.route, routes) == ("buy", ["rent", "buy"])


def test_a_lease_is_for_whole_terms_and_is_paid_however_soon_the_run_ends():
    s = scenario(["b200"], ["b200 = 9 USD/h", "b200 = 4 USD/h for 1 d"], **{"cost.use_after": "0%"})
    found = purchase(s.with_values({"cost.storage_node": "0 USD", "cost.disk": "0 USD/TB", "cost.flash": "0 USD/TB"}))
    assert (found.offer.leased, found.offer.cash) == (2 * 86_400, pytest.approx(found.first.gpus * 48 * 4))
    assert found.cash_interval[0] == pytest.approx(found.offer.cash)
    assert found.lease_chance == pytest.approx(found.first.chance)  # the lease ends at the deadline


@pytest.mark.slow
def test_a_date_that_a_building_would_miss_is_met_by_renting():
    dates = {"job.deadline": "never", "cost.order_date": "2030-01-01", "job.due_date": "2030-03-01"}
    found = purchase(scenario(["b200"], **dates))
    assert (list(found.offers.route), found.first.reachable, found.turning_point) == (["rent"], True, None)


@pytest.mark.slow
def test_fp8_is_shown_with_the_job_that_size_finds_for_it():
    (in_fp8,) = size(scenario(["gb200"], **{"job.precision": "fp8", "job.deadline": "6 h"}).quietly())
    choices = purchase(scenario(["gb200"], **{"job.deadline": "6 h"})).choices
    assert choices.loc["In FP8", ["gpus", "cash"]].tolist() == [in_fp8.gpus, in_fp8.capex]


@pytest.mark.slow
def test_quotes_settle_the_choice():
    found = purchase(
        scenario(["h100", "b200"], ["h100 = 5000 USD", "b200 = 90000 USD", "h100 = 3 USD/h", "b200 = 7 USD/h"])
    )
    assert found.winner == found.first.platform == "h100"


@pytest.mark.slow
def test_a_platform_that_no_run_checks_does_not_win_at_any_price():
    found = purchase(scenario(["h100", "mi300x"], ["h100 = 90000 USD", "mi300x = 1000 USD", "h100 = 9 USD/h"]))
    assert (found.first.platform, found.winner) == ("mi300x", None)


@pytest.mark.slow
def test_a_guessed_price_with_an_unchecked_speed_is_never_the_one_detailed():
    found = purchase(scenario(["h100", "mi355x"], ["mi355x = 99 USD/h"]))
    assert (found.offers.platform[0], found.offers.doubts[0], found.first.platform) == ("mi355x", 2, "h100")


def test_the_bill_of_materials_is_the_design(at_our_prices):
    first, bill = at_our_prices.first, at_our_prices.materials.set_index("item").quantity
    network = ask("fabric", scenario([]).with_values(first.values))
    assert (bill["GPUs"], bill["Racks"], bill["Buildings"]) == (first.gpus_provisioned, first.racks, 1)
    assert (bill["Switches"], bill["Optics"]) == (network.site_switches, network.site_optics)
    assert bill["Site power"] == pytest.approx(first.site_power / 1e6, rel=0.005)


def test_an_assumption_that_moves_only_money_leaves_the_time_alone(at_our_prices):
    life = at_our_prices.assumptions.loc["cost.gpu_life"]
    assert life.cost_low < at_our_prices.offer.cost < life.cost_high
    assert life.time_low == life.time_high == pytest.approx(at_our_prices.first.time_to_train, rel=0.02)


def test_if_no_platform_can_run_the_job_each_says_why():
    with pytest.raises(InputError, match="a100: It has no fp8 units"):
        purchase(scenario(["a100"], **{"job.precision": "fp8"}))
