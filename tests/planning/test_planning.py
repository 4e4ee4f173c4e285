import numpy as np
import pytest
from scipy import stats

from clusterbook import InputError, ask, load, plan, sweep
from clusterbook.errors import AnswerWarning


def test_the_textbook_plan_is_the_cheapest_by_the_binomial():
    s = load("textbook", {"job.gpus": 7100, "failures.repair": "72 h", "spares.slice_block": 1})
    cheapest = {}
    for size in range(37, 73):
        usable, needed = stats.binom.cdf(72 - size, 72, 72 / 47_072), -(-7100 // size)
        cheapest[size] = next(n for n in range(needed, 2 * needed) if stats.binom.sf(needed - 1, n, usable) >= 0.98)
    options = plan(s, availability=0.98).options
    assert options["domains"][0] == min(cheapest.values()) == 102
    assert list(options["domains"]) == [cheapest[size] for size in options["slice"]]
    assert list(options["price_of_gpus"]) == sorted(options["domains"] * 72 * s["cost.gpu"])


@pytest.mark.parametrize("name", ["h100-cluster", "gb300-cluster"])
@pytest.mark.parametrize(
    ("question", "result", "aim"), [("spares", "availability", 0.999), ("goodput", "goodput", 0.9)]
)
def test_the_plan_meets_its_target_and_one_domain_fewer_does_not(name, question, result, aim):
    found = plan(name, **{result: aim})
    best, s = found.options.iloc[0], load(name, found.values)
    assert ask("spares", s).domains == best["domains"]
    assert float(ask(question, s)[result]) == pytest.approx(best[result])
    assert best[result] >= aim
    one_fewer = (best["spare_domains"] - 1) / (best["domains"] - best["spare_domains"])
    assert ask(question, s.with_si({"spares.reserve": one_fewer}))[result] < aim


def test_the_cadence_is_the_exact_best_whatever_the_scenario_says():
    s = load("textbook", {"job.gpus": 32768, "checkpoint.interval": "1 h", "checkpoint.pause": "10 s"})
    assert plan(s).options["interval"][0] == pytest.approx(314.7, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("values", [{"site.gpus": 2048, "job.batch": 1024}, {"site.gpus": 600}])
def test_an_owner_is_promised_the_job_that_trains_fastest_of_all_that_meet_the_target(values):
    s = load("h100-cluster", {"model.name": "llama3-70b"} | values)
    found, owned, times = plan(s), values["site.gpus"] // 8, []
    for working in range(int(0.8 * owned), owned):
        job = s.with_values({"job.gpus": 8 * working, "spares.reserve": (owned - working - 0.01) / working})
        if ask("spares", job).availability >= s["spares.target"]:
            times.append(ask("cluster", job).time_to_train.item())
    planned = s.with_values(found.values)
    assert found.options["time_to_train"][0] == ask("cluster", planned).time_to_train.item() <= 1.005 * min(times)
    assert ask("step", planned).gpus_idle == 0
    assert ask("cluster", planned).gpus_provisioned == 8 * owned


def test_a_promise_suits_a_stated_layout():
    layout = {"job.tensor": 8, "job.context": 1, "job.pipeline": 5, "job.batch": 1200}
    found = plan(load("h100-cluster", {"site.gpus": 2048} | layout))
    assert found.values["job.gpus"] == 40 * 48  # 50 replicas would leave too few spares, and 49 cannot share the batch


def test_a_plan_follows_a_replaced_formula():
    s = load("h100-cluster").with_formulas(
        {"with_reserve": lambda needed, reserve: np.ceil(needed * (1 + reserve)) + 7}
    )
    found = plan(s)
    assert found.options["domains"][0] == ask("spares", s.with_values(found.values)).domains
    assert found.values["spares.reserve"] < plan("h100-cluster").values["spares.reserve"]


def test_a_shared_pool_is_cheaper_than_a_pool_each():
    shared = plan(load("h100-cluster", {"job.mix": [1024] * 4})).options["gpus_provisioned"][0]
    assert 4096 < shared < 4 * plan(load("h100-cluster", {"job.gpus": 1024})).options["gpus_provisioned"][0]


@pytest.mark.parametrize(("mix", "verdict"), [([2048, 1024], "it fits"), ([2048, 2048], "it does not fit")])
def test_an_owner_is_told_whether_the_mix_fits(mix, verdict):
    assert verdict in plan(load("h100-cluster", {"site.gpus": 4096, "job.mix": mix})).summary


def test_a_slice_can_be_fixed_and_is_otherwise_among_the_runners_up():
    assert set(plan("gb300-cluster", slice=48).options["slice"]) == {48}
    options = plan(load("gb300-cluster", {"spares.slice": 48})).options
    assert 48 in list(options["slice"][1:])


def test_replicas_are_added_only_when_the_target_needs_them():
    s = load("h100-cluster", {"job.gpus": 65536, "recovery.paft": True, "recovery.replica_gpus": 32768})
    with_two = float(sweep("goodput", s, {"spares.reserve": np.linspace(0, 1, 101)}).goodput.max())
    assert plan(s).options["replicas"][0] == 2
    assert plan(s, goodput=with_two + 0.02).options["replicas"][0] > 2


@pytest.mark.parametrize(
    ("values", "targets", "binds"),
    [
        ({"recovery.restart": "5 h"}, {"goodput": 0.9}, "lost_restart"),
        ({"recovery.detection": "5 h"}, {"goodput": 0.9, "availability": 0.999}, "lost_detection"),
        ({"failures.repair": "2 years"}, {}, "availability"),
    ],
)
def test_a_target_out_of_reach_says_what_binds(values, targets, binds):
    found = plan(load("h100-cluster", values), **targets)
    assert (found.reachable, found.binds, len(found.options)) == (False, binds, 1)
    assert "out of reach" in found.summary


def test_the_closest_design_buys_no_racks_for_a_negligible_gain():
    s = load("gb300-cluster", {"job.gpus": 16384})
    closest, supplied = plan(s, goodput=0.95).options.iloc[0], plan(s, availability=0.9999).options.iloc[0]
    assert closest["racks"] <= supplied["racks"]
    assert closest["goodput"] == pytest.approx(supplied["goodput"], abs=0.003)


def test_less_than_a_domain_cannot_be_planned():
    with pytest.raises(InputError, match=r"site\.gpus: is less than one domain"):
        plan(load("gb300-cluster", {"site.gpus": 64}))


@pytest.mark.parametrize("site", [{"job.gpus": "1M"}, {"site.gpus": "1M"}])
def test_a_plan_for_several_jobs_is_what_the_questions_give(site):
    s = load("prometheus", site | {"site.jobs": 30})
    found = plan(s, goodput=0.8, slice=64)
    best, planned = found.options.iloc[0], s.with_values(found.values)
    assert found.reachable
    assert ask("goodput", planned).goodput == pytest.approx(best["goodput"])
    assert ask("spares", planned).domains == best["domains"]


def test_only_slices_that_suit_the_layout_are_planned():
    s = load("gb300-cluster", {"job.tensor": 16})
    found = plan(s)
    assert set(found.options["slice"]) <= {48, 64}
    assert "do not suit the layout's blocks of 16 GPUs" in found.summary
    assert (
        plan(s.with_values({"spares.slice_block": 1})).options["price_of_gpus"][0] < found.options["price_of_gpus"][0]
    )


def test_a_plan_shows_its_summary_and_options_in_jupyter():
    found = plan("h100-cluster")
    assert found.summary in found._repr_html_()
    assert f"<td>{found.options['gpus_provisioned'][0]:,}</td>" in found._repr_html_()


def test_a_stated_value_that_the_plan_does_not_read_is_named():
    with pytest.warns(AnswerWarning, match=r"plan does not read spares\.reserve"):
        plan(load("h100-cluster", {"spares.reserve": "9%"}))


def test_a_fixed_slice_that_does_not_suit_the_layout_is_said_to():
    s = load("prometheus", {"spares.slice_block": 64})
    assert "This slice does not suit" in plan(s, slice=68).summary
    assert "suit" not in plan(s, slice=64).summary


@pytest.mark.parametrize("values", [{}, {"site.other_platforms": ["clemente"], "site.jobs": 2}])
def test_a_plans_cost_is_the_servers_and_spares_of_the_cost_model(values):
    s = load("prometheus", values)
    found = plan(s)
    owned = ask("ownership", s.with_values(found.values))
    assert found.options["price_of_gpus"][0] == pytest.approx((owned.capex_servers + owned.capex_spares).item())
    assert found.options["capex"][0] == pytest.approx(owned.capex.item())


@pytest.mark.parametrize("values", [{}, {"site.gpus": 1024}])
def test_replicas_that_train_apart_each_get_their_spares(values):
    s = load(["gb300-cluster", "diloco"], values).quietly()
    found = plan(s)
    assert ask("pool", s.with_values(found.values)).domains == found.options["domains"][0]
    assert found.options["domains"][0] % 2 == 0
