import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterbook import ask, judge, load, sweep
from clusterbook.errors import InputError
from clusterbook.models.training.waterfall import paced
from clusterbook.questions.cluster import LOSSES
from clusterbook.scenario import shipped

SHARES = [*(f"lost_{name}" for name in LOSSES), "useful"]
ACTIVE, INSTALLED, PEAK = 32768, 523 * 72, 2450e12
MTBI = 47000 * 3600 / ACTIVE
GOODPUT = 600 / (MTBI * math.exp(600 / MTBI) * math.expm1(610 / MTBI))  # Daly 2006
ROUND = {  # with textbook's 1,200 W and 800 W at a duty of 80%: 300 W idle, 300 W beside each GPU, and a PUE of 1.25
    "job.tokens": "10T",
    "power.idle_share": "25%",
    "power.cap_exponent": 2,
    "power.network": "200 W",
    "power.storage": "100 W",
    "power.conversion_loss": 0,
    "site.evaporative_overhead": "25%",
    "storage.prefetch_window": "1 h",
}
GPUS_ONLY = {  # no cost but GPUs, buildings and electricity
    **dict.fromkeys(["cost.switch_port", "cost.optic", "cost.storage_node"], "0 USD"),
    **dict.fromkeys(["cost.disk", "cost.flash"], "0 USD/TB"),
    **dict.fromkeys(["cost.capital_rate", "cost.repairs", "cost.resale"], "0%"),
    "cost.staff": "0 USD/year",
    "cost.use": "100%",
}
IDLE = 1.25 * INSTALLED * 600
HALF_WAY = IDLE + 1.25 * ACTIVE * 450  # a limit of 750 W, and so a speed of 1 - (1/2)^2


def textbook(values=None):
    return load("textbook", ROUND | (values or {}))


def test_the_waterfall_is_an_account_of_gpu_time():
    s = textbook({"power.ceiling": f"{HALF_WAY} W"})
    found, step = ask("cluster", s), ask("step", s)
    up = ACTIVE * GOODPUT
    stepping = 0.75 * up
    gpus = {
        "lost_spares": INSTALLED - ACTIVE,
        "lost_downtime": ACTIVE - up,
        "lost_data": 0,
        "lost_power": up - stepping,
        "lost_mixing": 0,
        "lost_practice": 0,
        "lost_network": stepping * step.communication / step.step,
        "lost_bubbles": stepping * (step.time_bubble + step.time_stragglers + step.time_host) / step.step,
        "lost_kernels": stepping * (step.computation / step.step - step.mfu),
        "useful": stepping * step.mfu,
    }
    assert {name: found[name].item() for name in SHARES} == pytest.approx(
        {name: float(count) / INSTALLED for name, count in gpus.items()}
    )
    assert found.peak == pytest.approx(INSTALLED * PEAK)
    assert found.site_power == pytest.approx(HALF_WAY)
    assert found.time_to_train == pytest.approx(10e12 / (step.tokens_per_second.item() * 0.75 * GOODPUT))
    assert found.mfu == pytest.approx(0.75 * step.mfu.item())


def test_time_is_near_six_flops_a_parameter_a_token():
    found = ask("cluster", textbook({"job.sequence": 1024}))  # so short that attention adds little
    assert found.time_to_train == pytest.approx(6 * 70e9 * 10e12 / (found.peak * found.useful).item(), rel=0.03)


def test_energy_and_cost_of_a_run_without_stops():
    prices = {"cost.gpu": "30000 USD", "cost.gpu_life": "1000 d", "cost.electricity": "0.1 USD/kWh"}
    prices |= {"cost.building": "8 USD/W", "cost.building_life": "4000 d"}
    found = ask("cluster", textbook(GPUS_ONLY | prices | {"failures.mtbi": "1e15 h", "checkpoint.pause": "0 s"}))
    days, peak = found.time_to_train.item() / 86400, IDLE + 1.25 * ACTIVE * 900
    kwh = (IDLE + 1.25 * ACTIVE * (0.8 * 900 + 0.2 * 500)) / 1000 * 24 * days
    assert found.site_power == pytest.approx(peak)
    assert found.energy == pytest.approx(kwh * 3.6e6)
    assert found.cost == pytest.approx(INSTALLED * 30 * days + peak * 0.002 * days + 0.1 * kwh)


def test_the_error_of_the_step_reaches_time_and_cost():
    exact = textbook({"job.speed": "80%", "failures.mtbi": "1e15 h", "checkpoint.pause": "0 s"})
    found, step = ask("cluster", exact), ask("step", exact)
    assert found.time_to_train_low < found.time_to_train < found.time_to_train_high
    for end in ("low", "high"):
        ratio = (step[f"step_{end}"] / step.step).item()
        assert found[f"time_to_train_{end}"] == pytest.approx(ratio * found.time_to_train.item())
        assert found[f"cost_{end}"] == pytest.approx(ratio * found.cost.item())


def test_a_stopped_job_idles_but_redone_work_draws_in_full():
    found, redone = ask("cluster", textbook()), ask("goodput", textbook()).lost_redone.item()
    assert found.energy / found.time_to_train == pytest.approx(IDLE + 1.25 * ACTIVE * 820 * (GOODPUT + redone))


def test_stalls_are_measured_against_the_real_step():
    reads = {"storage.workload": "one_pass", "storage.prefetch_window": "10 ms", "storage.latency_p99": "100 ms"}
    s = textbook(reads | {"storage.deep_prefetch": "5 min", "storage.regional_flash": "1 PB", "power.limit": "750 W"})
    stalled = ask("stall", s.with_si({"storage.step_time": ask("step", s).step.item() / 0.75})).time_stalled.item()
    assert stalled > 0.05
    assert ask("cluster", s).lost_data == pytest.approx(ACTIVE / INSTALLED * GOODPUT * stalled, rel=1e-4)


def test_a_slower_store_lengthens_checkpoints_and_the_run():
    found = sweep("cluster", load("h100-cluster"), {"storage.bandwidth": ["5 GB/s", "500 GB/s"]})
    assert found.goodput[0] < found.goodput[1] - 0.01
    assert found.time_to_train[0] > found.time_to_train[1]


@given(st.lists(st.floats(1, 10), min_size=1, max_size=5), st.integers(1, 12))
def test_pacing_against_dealing_gpus_to_jobs(rates, jobs):
    gpus = np.repeat(sorted(rates), jobs)
    assert paced(rates, jobs) == pytest.approx(gpus.reshape(jobs, -1).min(axis=1).mean())


@given(st.lists(st.floats(1, 10), min_size=1, max_size=4), st.integers(1, 5), st.integers(1, 5), st.integers(0, 7))
def test_pacing_of_jobs_that_take_part_of_a_site(rates, jobs, size, before):
    kinds, after = len(rates), 3
    total = before + jobs * size + after
    gpus = np.repeat(sorted(rates), total)[kinds * before : -kinds * after]
    found = paced(rates, jobs, start=before / total, share=jobs * size / total)
    assert found == pytest.approx(gpus.reshape(jobs, -1).min(axis=1).mean())


def test_a_mix_trains_what_its_jobs_train_apart():
    roomy = {"storage.bandwidth": "1 EB/s"}
    rates = [
        1 / ask("cluster", textbook(roomy | {"job.gpus": gpus})).time_to_train.item() for gpus in (8192, 1024, 1024)
    ]
    assert 1 / ask("cluster", textbook(roomy | {"job.mix": [1024, 8192, 1024]})).time_to_train == pytest.approx(
        sum(rates)
    )


def test_one_job_keeps_the_slowest_pace_and_several_their_own():
    names, mixed = ["catalina", "clemente", "san-miguel"], load("prometheus-million")

    def alone(gpus):
        cases = [{"hardware.platform": name, "site.other_platforms": [], "job.gpus": gpus} for name in names]
        return np.array([ask("cluster", mixed.with_values(case)).mfu for case in cases]) * [2450, 2450, 4000]

    one, three = (ask("cluster", mixed.with_values({"job.gpus": 3 * ACTIVE, "site.jobs": n})) for n in (1, 3))
    assert one.mfu == pytest.approx(3 * alone(3 * ACTIVE).min() / 8900)
    assert three.mfu == pytest.approx(alone(ACTIVE).sum() / 8900)
    assert three.lost_mixing == pytest.approx(0)
    assert three.all_racks_power == pytest.approx(523 * (120e3 + 135e3 + 170e3))


def test_several_jobs_are_copies_of_one():
    one = ask("cluster", textbook(GPUS_ONLY))
    four = ask("cluster", textbook(GPUS_ONLY | {"job.gpus": 4 * ACTIVE, "site.jobs": 4}))
    for name, ratio in {"time_to_train": 1 / 4, "site_power": 4, "energy": 1, "cost": 1, "useful": 1}.items():
        assert four[name] == pytest.approx(ratio * one[name].item())


def test_a_job_has_its_share_of_a_larger_sites_ceiling():
    found = ask("cluster", textbook({"site.gpus": 3 * INSTALLED, "power.ceiling": f"{3 * HALF_WAY} W"}))
    assert found.site_power == pytest.approx(HALF_WAY)


def test_a_ceiling_below_idle_draw_never_finishes():
    found = ask("cluster", textbook({"power.ceiling": "1 MW"}))
    assert (found.binds, found.useful, found.time_to_train, found.cost) == ("power", 0, math.inf, math.inf)
    assert found.site_power == pytest.approx(IDLE)


@settings(max_examples=20)
@given(
    gpus=st.integers(2000, 2_000_000),
    jobs=st.integers(1, 7),
    others=st.lists(st.sampled_from(["catalina", "clemente", "san-miguel"]), max_size=2),
    watts=st.floats(900, 3500),
    tail=st.floats(0.1, 100),
    paft=st.booleans(),
)
@pytest.mark.slow
def test_peak_and_energy_are_conserved(gpus, jobs, others, watts, tail, paft):
    values = {"job.gpus": gpus, "site.jobs": jobs, "site.other_platforms": others, "recovery.paft": paft}
    s = load("prometheus", values).with_si({"power.ceiling": watts * gpus, "storage.latency_p99": tail})
    found = {name: value.item() for name, value in ask("cluster", s).items()}
    shares = [found[name] for name in SHARES]
    assert min(shares) >= -1e-12
    assert sum(shares) == pytest.approx(1)
    assert found["useful"] == pytest.approx((1 - found["lost_spares"]) * found["goodput"] * found["mfu"])
    if math.isfinite(seconds := found["time_to_train"]):
        step = ask("step", load("prometheus"))
        needed = s["job.tokens"] * (step.mfu * ACTIVE * PEAK / step.tokens_per_second).item()
        assert found["peak"] * found["useful"] * seconds == pytest.approx(needed)
        assert found["energy"] / seconds <= found["site_power"] * (1 + 1e-9) <= watts * gpus * (1 + 1e-6)


def test_a_sweep_matches_its_points():
    s = load("prometheus-million")
    over = {"job.gpus": [40_000, 900_000], "site.jobs": [1, 4], "power.ceiling": ["100 MW", "2 GW"]}
    swept = sweep("cluster", s, over)
    for at in [(0, 1, 0), (1, 0, 1), (1, 1, 0)]:
        point = ask("cluster", s.with_values({key: over[key][n] for key, n in zip(over, at, strict=True)}))
        assert {name: swept[name].values[at] for name in point} == pytest.approx(
            {n: v.item() for n, v in point.items()}
        )


@pytest.mark.parametrize("name", shipped())
def test_every_shipped_scenario_trains(name):
    found = ask("cluster", load(name))
    assert all(0 <= found[share] < 1 for share in SHARES)
    assert sum(found[share] for share in SHARES) == pytest.approx(1)
    assert all(0 < found[result] < math.inf for result in ("time_to_train", "energy", "cost"))
    assert found.goodput == ask("goodput", load(name)).goodput


def test_nothing_but_its_platform_is_published_about_hyperion():
    published = [key for key, entry in load("hyperion").entries.items() if entry.origin == "published"]
    assert [key for key in published if not key.startswith("hardware.")] == []


@pytest.mark.slow
def test_a_million_gpus_take_the_published_rack_power():
    assert judge("gigawatt", load()).computed == pytest.approx(math.ceil(1e6 / 72) * 120e3)


def test_the_closed_form_holds_at_a_million_gpus():
    calm = {"failures.bad_spread": 0, "failures.burst_size": 1, "simulation.runs": 4}
    s = load("prometheus-million", calm)
    assert ask("cluster", s).goodput == pytest.approx(ask("simulate", s).goodput.item(), abs=0.02)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"site.other_platforms": ["clemete"]}, "site.other_platforms: 'clemete' is not in the catalogue.*clemente"),
        ({"site.other_platforms": ["h100"]}, "site.other_platforms: h100 and catalina differ in domain size"),
        ({"site.other_platforms": ["gb300"] * 21}, "more than 20 platforms"),
        ({"job.gpus": 8, "site.jobs": 9}, "site.jobs: is more than job.gpus"),
    ],
)
def test_refusals(values, message):
    with pytest.raises(InputError, match=message):
        ask("cluster", textbook(values))
