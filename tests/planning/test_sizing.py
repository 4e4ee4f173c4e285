"""`size` against an exhaustive search, against `cluster`, and where the deadline is out of reach."""

from datetime import date, timedelta

import numpy as np
import pytest

from clusterbook import InputError, ask, load, purchase, size, sweep
from clusterbook.cluster.schedule import Schedule
from clusterbook.planning.sizing.candidates import candidates
from clusterbook.planning.sizing.search import Search
from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.planning.sizing.trials import Trial

DAY = 86400
SMALL = {"model.name": "llama3-8b", "job.tokens": "100B"}


def exhaustive(s, gpus):
    """The time to train at every size."""
    found = sweep("cluster", s.quietly(), {"job.gpus": gpus})
    return np.where(found.fits, found.time_to_train, np.inf)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values", "gpus"),
    [
        ("h100-cluster", SMALL, np.arange(8, 400, 8)),
        ("h100-cluster", {"job.batch": 96}, np.arange(8, 560, 8)),
        ("h100-cluster", SMALL | {"power.ceiling": "300 kW"}, np.arange(8, 400, 8)),
        ("gb300-cluster", {"model.name": "deepseek-v3"}, np.arange(64, 2500, 64)),
    ],
    ids=["plain", "stated batch", "ceiling", "experts"],
)
def test_the_search_finds_what_trying_every_size_finds(name, values, gpus):
    s = candidates(load(name, values))[0].scenario
    times, sizer = exhaustive(s, gpus), Sizer(s)
    for deadline in 1.0001 * times[np.isfinite(times)][1::12]:
        assert sizer.within(deadline).gpus == gpus[np.argmax(times <= deadline)]


def test_a_lucky_size_is_found_where_bisection_would_pass_it():
    sizes = np.arange(1.0, 201)
    times = 1000 / sizes * np.where(sizes == 93, 0.94, 1)
    search = Search(sizes, lambda gpus: [Trial(times[int(n) - 1], True, 1, n) for n in gpus], lambda gpus: gpus)
    assert sizes[search.smallest(10.2)] == 93
    assert times[95] > 10.2
    assert len(search.tried) < len(sizes) / 5


@pytest.mark.slow
def test_the_values_make_cluster_give_the_same_figures():
    s = load("prometheus-million", SMALL | {"site.jobs": 4})
    found = size(s, "1 d", ["h100", "catalina"])
    for design in found:
        answer = ask("cluster", s.with_values(design.values))
        for name in ("gpus_provisioned", "time_to_train", "site_power", "capex", "cost"):
            assert getattr(design, name) == pytest.approx(answer[name].item(), rel=1e-9)
        assert design.reachable and design.time_to_train <= DAY and 0 < design.chance < 1
    assert any("site.jobs, site.other_platforms" in warning for warning in found.warnings)


def test_the_deadline_the_platforms_and_the_confidence_are_scenario_keys():
    s = load("h100-cluster", SMALL | {"job.deadline": "1 d", "hardware.candidates": ["b200"]})
    (central,), (sure,) = size(s), size(s.with_values({"job.confidence": "90%"}))
    assert central.platform == "b200" and central.time_to_train <= DAY
    assert sure.gpus > central.gpus and sure.chance >= 0.9 > central.chance


@pytest.mark.slow
def test_at_a_confidence_the_search_finds_what_trying_the_sizes_below_finds():
    sizer = Sizer(candidates(load("h100-cluster", SMALL | {"job.confidence": "90%"}))[0].scenario)
    gpus = sizer.size(Schedule(4 * DAY)).gpus
    assert sizer.odds(gpus).chance(4 * DAY) >= 0.9
    assert all(sizer.odds(fewer).chance(4 * DAY) < 0.9 for fewer in range(8, gpus, 8))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "binds", "key"),
    [
        ({"power.ceiling": "200 kW"}, "power ceiling", "power.ceiling"),
        ({"job.batch": 8, "job.context": 1}, "batch", "job.batch"),
    ],
)
def test_out_of_reach_names_what_binds_the_earliest_date_and_changes_that_work(values, binds, key):
    s = load("h100-cluster", SMALL | values)
    (design,) = size(s, "8 h", "h100")
    assert (design.reachable, design.binds) == (False, binds)
    assert size(s, design.earliest * 1.001, "h100")[0].reachable
    assert {next(iter(change)) for change in design.changes} == {key, "job.tokens"}
    for change in design.changes:
        assert ask("cluster", s.with_values(design.values | change)).time_to_train <= 8 * 3600


@pytest.mark.slow
def test_a_ceiling_below_the_idle_draw_of_any_job_is_an_answer():
    (design,) = size(load("h100-cluster", SMALL | {"power.ceiling": "1 kW"}), "30 d", "h100")
    assert (design.reachable, design.binds, design.gpus) == (False, "power ceiling", None)
    assert "power.ceiling" in design.changes[0]


def test_a_platform_without_the_precision_is_named():
    found = size(load("h100-cluster", SMALL | {"job.precision": "fp8"}), "20 d", ["a100", "h100"])
    assert (found["a100"].reachable, found["a100"].binds, found["h100"].reachable) == (False, "precision", True)
    assert found["a100"].changes[0]["job.precision"] == "bf16"


def test_what_was_fitted_or_stated_for_one_platform_does_not_move_in_silence():
    s = load("h100-cluster", SMALL | {"job.speed": {"value": "60%", "origin": "fitted"}, "cost.gpu": "1000 USD"})
    own, other = size(s, "20 d", ["h100", "b200"])
    assert not own.warnings
    assert ask("pool", s.with_values(own.values)).price_of_gpus == 1000 * own.gpus_provisioned
    assert all(key in " ".join(other.warnings) for key in ("job.speed", "cost.gpu"))


def test_a_stated_layout_gets_only_sizes_that_it_divides():
    layout = {"job.tensor": 4, "job.context": 1, "job.pipeline": 3, "job.batch": 60}
    (design,) = size(load("h100-cluster", SMALL | layout), "5 d", "h100")
    assert design.reachable and 60 % (design.gpus / 12) == 0


def test_a_date_counts_from_today_and_no_deadline_is_refused():
    s = load("h100-cluster", SMALL)
    assert size(s, str(date.today() + timedelta(40)), "h100").deadline == 40 * DAY
    refusals = {None: "no deadline", "2001-01-01": "not after today", "2030-13-01": "not a date", "90": "needs a unit"}
    for deadline, message in refusals.items():
        with pytest.raises(InputError, match=message):
            size(s, deadline)


WAITS = {
    "cost.order_date": "2030-01-01",
    "cost.delivery_time": "20 d",
    "cost.building_time": "28 d",
    "cost.rent_wait": "7 d",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("due", "values", "route", "window"),
    [
        ("2030-01-31", {}, "buy", "2 d"),
        ("2030-01-31", {"cost.colocated": True}, "buy", "10 d"),
        ("2030-01-11", {}, "rent", "3 d"),
    ],
)
def test_the_wait_for_the_cluster_counts_against_a_date(due, values, route, window):
    s = load("h100-cluster", SMALL | WAITS | values).quietly()
    (dated,), (timed,) = size(s, due, "h100"), size(s, window, "h100")
    assert (dated.route, dated.gpus, dated.chance) == (route, timed.gpus, pytest.approx(timed.chance))


def test_a_date_before_any_cluster_is_ready_is_an_answer():
    (design,) = size(load("h100-cluster", SMALL | WAITS), "2030-01-05", "h100")
    assert (design.reachable, design.binds, design.gpus) == (False, "delivery", None)


def test_an_uncertain_wait_lowers_the_chance_to_its_mean_over_the_range():
    wait = {"cost.building_time": {"value": "25 d", "range": ["21 d", "29 d"]}}
    s = load("h100-cluster", SMALL | WAITS | wait)
    (design,) = size(s, "2030-01-31", "h100", "80%")
    run = Sizer(s.with_values(design.values)).odds(design.gpus)
    chances = [run.chance(days * DAY) for days in np.random.default_rng(0).uniform(1, 9, 2000)]
    assert design.chance == pytest.approx(np.mean(chances), abs=0.03)
    assert design.chance >= 0.8


def test_the_rent_is_that_of_ownership_and_follows_a_replaced_formula():
    s = load("h100-cluster", SMALL | {"cost.storage_node": "0 USD", "cost.disk": "0 USD/TB", "cost.flash": "0 USD/TB"})
    (ours,) = size(s, "2 d", "h100")
    assert ours.rent_cost == ask("ownership", s.with_values(ours.values)).rent_cost
    assert ours.rent_cost == pytest.approx(ours.gpus * ours.time_to_train / 3600 * 2.95)
    halved = s.with_formulas({"term_price": lambda on_demand, term, contract_share: on_demand / 2 + 0 * term})
    assert size(halved, "2 d", "h100")[0].rent_cost == pytest.approx(ours.rent_cost / 2)


def test_the_search_follows_a_replaced_formula():
    s = load("h100-cluster", SMALL)
    slower = s.with_formulas({"time_to_train": lambda tokens, rate: 2 * tokens / rate})
    assert size(slower, "4 d", "h100")[0].gpus == size(s, "2 d", "h100")[0].gpus


def learning(design):
    """The tokens at a small batch that teach as much, by the law of the critical batch."""
    critical = 2048 * 0.0471 * design.tokens**0.462
    return design.tokens / (1 + design.batch * 8192 / critical)


@pytest.mark.slow
def test_a_design_that_inflates_the_batch_trains_on_more_tokens_and_learns_as_much():
    s = load("h100-cluster", {"model.name": "llama3-8b", "job.tokens": "15T", "job.sequence": 8192})
    (slow,), (fast,) = size(s, "90 d", "h100"), size(s, "2 d", "h100")
    assert (slow.tokens, "job.tokens" in slow.values) == (15e12, False)
    assert fast.reachable and fast.batch > 2 * slow.batch and fast.tokens > 1.1 * slow.tokens
    assert learning(fast) == pytest.approx(learning(slow), rel=0.03)
    assert fast.time_to_train == pytest.approx(ask("cluster", s.with_values(fast.values).quietly()).time_to_train)


@pytest.mark.slow
def test_the_critical_batch_puts_a_short_deadline_out_of_reach():
    (design,) = size(load("h100-cluster", SMALL), "10 min", "h100")
    assert (design.reachable, design.binds) == (False, "batch")


@pytest.mark.slow
def test_a_logged_speed_carries_over_to_another_platform_as_a_ratio(cli, tmp_path):
    """A synthetic log of 4,096 H100 that take 6 s for a step of 16.8 million tokens."""
    rows = [f"{1_750_000_000 + 6 * step},{step},{2**24 * step}" for step in range(10, 5000, 10)]
    (log := tmp_path / "run.csv").write_text("\n".join(["timestamp,step,tokens_seen", *rows]))
    assert cli("fit", "run", str(log), "--out", str(tmp_path / "real.yaml")).exit_code == 0
    real, platforms = load(tmp_path / "real.yaml", {"job.tokens_done": 0}).quietly(), ["h100", "gb300"]
    logged, predicted = (size(s, "90 d", platforms) for s in (real, real.with_values({"job.logged_speed": "auto"})))
    assert logged["h100"].gpus > 2.5 * logged["gb300"].gpus
    assert logged["h100"].gpus / logged["gb300"].gpus == pytest.approx(
        predicted["h100"].gpus / predicted["gb300"].gpus, rel=0.15
    )
    order = purchase(real.with_values({"job.deadline": "90 d", "hardware.candidates": ["gb300"]}))
    assert order.first.gpus == logged["gb300"].gpus
    assert order.cash_interval[0] < order.offer.cash < order.cash_interval[1]


def test_replicas_that_train_apart_make_up_for_what_their_tokens_do_not_teach():
    s = load(["h100-cluster", "diloco"], SMALL).quietly()
    (design,) = size(s, "2 d", "h100")
    run = ask("cluster", s.with_values(design.values))
    (together,) = size(load("h100-cluster", SMALL), "2 d", "h100")
    two_replicas = 2 ** (-0.0116 / 0.049)  # what a token then teaches, by the law of the loss
    assert design.tokens > 1.1 * together.tokens
    assert learning(design) * two_replicas == pytest.approx(learning(together), rel=0.03)
    assert (design.time_to_train, design.token_worth) == pytest.approx(
        (run.time_to_train.item(), run.token_worth.item())
    )
