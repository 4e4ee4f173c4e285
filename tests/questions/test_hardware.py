import numpy as np
import pytest
from pytest import approx

from clusterbook import ask, load
from clusterbook.errors import InputError
from clusterbook.scenario import schema
from clusterbook.scenario.layers import named_files

PLATFORMS = list(named_files("catalog/platforms"))
FIGURES = [key for key in schema() if key.startswith("hardware.") and key != "hardware.platform"]


def on(platform, base=None, **values):
    return load(base, {"hardware.platform": platform} | {f"hardware.{key}": value for key, value in values.items()})


@pytest.mark.parametrize(
    ("platform", "result", "published"),
    [  # Meta's figures for whole domains
        ("catalina", "domain_memory", 13.4e12),
        ("catalina", "domain_fp8", 720e15 / 2),  # quoted with sparsity
        ("catalina", "rack_power", 120e3 / 2),
        ("clemente", "domain_memory", 20.7e12),
        ("clemente", "domain_power", 135e3),
        ("san-miguel", "domain_fp4", 2.52e18),
        ("san-miguel", "domain_fp8", 1.26e18),
    ],
)
def test_figures_per_gpu_add_up_to_those_published_for_a_domain(platform, result, published):
    assert ask("hardware", on(platform))[result].item() == approx(published, rel=0.021)


def test_ratios_of_an_h100():
    h100 = ask("hardware", on("h100"))
    assert 1 / h100.memory_per_flop.item() == approx(989 / 3.35)
    assert h100.network_per_flop.item() == approx(50e9 / 989e12)
    assert h100.per_watt_fp8.item() == approx(8 * 1979e12 / 10_200)
    assert h100.domain_fp4 == 0


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_platform_leaves_no_figure_of_the_one_before_it(platform):
    after_new, after_old = (on(first).with_values({"hardware.platform": platform}) for first in ("san-miguel", "a100"))
    np.testing.assert_equal([after_new[key] for key in FIGURES], [after_old[key] for key in FIGURES])


@pytest.mark.parametrize("platform", PLATFORMS)
def test_gpus_draw_most_of_a_domains_power_but_not_all(platform):
    assert 0.45 < ask("hardware", on(platform)).gpu_share_of_power < 0.8


def test_the_defaults_are_an_h100():
    np.testing.assert_equal([load(None)[key] for key in FIGURES], [on("h100")[key] for key in FIGURES])


def test_three_figures_describe_a_new_platform():
    mine = ask("hardware", on("mine", domain_gpus=16, memory="100 GB", domain_power="20 kW"))
    assert [mine.domain_gpus, mine.domain_memory, mine.domain_power] == [16, 1.6e12, 20e3]


def test_growth_from_a100_to_rubin_depends_on_the_format():
    wide, narrow = (ask("generations", on("san-miguel", baseline="a100", narrow_share=share)) for share in (0, 1))
    assert wide.compute_growth.item() == approx((4000 / 312) ** (1 / 3))
    assert narrow.compute_growth.item() == approx((35_000 / 312) ** (1 / 3))
    assert wide.yearly_growth.item() == approx((4000 / 312) ** (1 / 6) - 1)
    assert wide.nvlink_growth.item() == approx(5 ** (1 / 3))


@pytest.mark.parametrize(
    ("baseline", "before"), [("clemente", 14_700 * 72 / 135), ("h100", 1979 * 8 / 10.2), ("a100", 312 * 8 / 6.5)]
)
def test_work_per_watt_is_compared_in_a_format_that_both_have(baseline, before):
    rubin = {"clemente": 35_000, "h100": 17_500, "a100": 4000}[baseline] * 72 / 170
    gain = ask("generations", on("san-miguel", baseline=baseline, narrow_share=1)).per_watt_gain
    assert gain.item() == approx(rubin / before - 1)


def test_a_misspelt_baseline_is_refused_with_the_nearest_name():
    with pytest.raises(InputError, match=r"hardware\.baseline.*clemente"):
        ask("generations", on("h100", baseline="clemnte"))


def test_a_platform_gains_nothing_over_itself():
    assert ask("speedup", on("h100", baseline="h100")).gain == approx(0)


def test_a_job_with_no_traffic_runs_twice_as_fast_on_a_gpu_that_is_twice_as_fast():
    doubled = on("h100", baseline="h100", flops_bf16="1978 TFLOP/s", memory_bandwidth="6.7 TB/s")
    alone = ask(
        "speedup",
        doubled.with_values(
            {"job.gpus": 1, "model.name": "llama3-8b", "job.host_time": "0 s", "job.step_overhead": "0 s"}
        ),
    )
    assert [alone.gain, alone.network_cost] == approx([1, 0])


def test_the_gain_is_that_of_the_step_question():
    old = load("prometheus", {"hardware.baseline": "catalina"})
    new = old.with_values({"hardware.platform": "clemente"})
    speed = ask("step", new).tokens_per_second / ask("step", old).tokens_per_second
    assert ask("speedup", new).gain.item() == approx(speed.item() - 1)


def test_at_equal_efficiency_gb300_gains_by_its_memory_alone_as_the_note_on_its_claim_says():
    gb200 = load("prometheus", {"hardware.baseline": "catalina"})
    efficiency = {"hardware.matmul_efficiency": gb200["hardware.matmul_efficiency"]}
    memory = {key: gb200[key] for key in ("hardware.memory", "hardware.memory_scale")}
    equal = gb200.with_values({"hardware.platform": "clemente"}).with_si(efficiency)
    assert (
        0 <= ask("speedup", equal).gain < ask("speedup", gb200.with_values({"hardware.platform": "clemente"})).gain / 2
    )
    assert ask("speedup", equal.with_si(memory)).gain == approx(0)


def test_a_slice_wider_than_the_baselines_domain_is_no_obstacle():
    assert ask("speedup", load("prometheus", {"hardware.baseline": "h100"})).gain > 0
