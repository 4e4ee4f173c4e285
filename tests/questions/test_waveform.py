import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterbook import ask, load
from clusterbook.errors import InputError
from clusterbook.models.power.kernels import PAUSED, STOPPED, TRAINING
from clusterbook.questions import simulate, waveform

SHORT = {"site.gpus": 32768, "job.gpus": 32768, "power.duration": "10 min", "power.time_step": "50 ms"}
STEADY = np.full((12_000, 1), TRAINING, np.int8)
WITH_A_STOP = np.repeat([TRAINING, STOPPED, TRAINING], 4000).astype(np.int8)[:, None]


def scenario(**values):
    return load("textbook", SHORT | {f"power.{key}": value for key, value in values.items()})


def measure(s, states=STEADY):
    return waveform.measure(s, waveform.series(s, states))


@pytest.mark.parametrize("jitter", ["0 s", "1 s", "4 s"])
def test_a_steady_job_matches_the_closed_forms(jitter):
    s = scenario(jitter=jitter, conversion_loss=0)
    exact, load = ask("power", s), waveform.series(s, STEADY)["demand"].values[200:]
    assert load.mean() == pytest.approx(ask("site", s).site_mean_power.item(), rel=1e-3)
    assert np.ptp(load) == pytest.approx((exact.swing * exact.peak_power).item())
    assert np.ptp(np.cumsum(load - load.mean())) * 0.05 == pytest.approx(exact.buffer_energy.item(), rel=0.02)


def test_jitter_sets_the_ramp():
    assert measure(scenario(jitter="1 s", conversion_loss=0))["ramp"] == pytest.approx(32768 * 400)


def test_the_band_holds_the_harmonics_inside_it():
    found = measure(scenario(duty=0.5, band_low="0.05 Hz", band_high="0.2 Hz"))
    assert found["band_share"] == pytest.approx(8 / np.pi**2, abs=0.002)


def test_pauses_and_stops_come_from_the_failure_timeline():
    s = scenario(duration="1 d", time_step="1 s").with_values({"simulation.duration": "1 d"})
    stretches, states = simulate.timeline(s), waveform.job_states(s)
    seconds = (stretches["end"] - stretches["start"]).groupby(stretches["activity"]).sum()
    for state, activity in [(TRAINING, "training"), (PAUSED, "checkpoint"), (STOPPED, "restart")]:
        assert np.sum(states == state) == pytest.approx(seconds[activity], rel=0.02)


def test_a_job_that_is_short_of_spares_still_swings():
    s = load("h100-cluster", {"job.gpus": 24_000, "spares.reserve": 0, "power.duration": "10 min"})
    assert ask("spares", s).availability < 0.05
    within_a_step, found = ask("power", s), ask("waveform", s)
    assert found.swing_power >= 0.99 * within_a_step.swing * within_a_step.peak_power
    assert found.status.item().startswith("cannot meet")


def test_several_jobs_swing_less_than_one():
    one, many = (measure(scenario(), STEADY.repeat(jobs, axis=1)) for jobs in (1, 16))
    assert many["site_mean_power"] == pytest.approx(one["site_mean_power"], rel=1e-3)
    assert many["swing"] < 0.6 * one["swing"]


def test_each_of_several_jobs_fails_at_the_rate_of_its_own_size():
    s = scenario(duration="1 d", time_step="2 s").with_values(
        {"site.gpus": "auto", "job.gpus": 8 * 8192, "site.jobs": 8}
    )
    time = ask("goodput", s)
    assert ask("waveform", s).training == pytest.approx((time.goodput + time.lost_redone).item(), abs=0.025)


def test_a_job_of_a_mix_moves_the_draw_by_its_size():
    s = scenario(duty=1, conversion_loss=0).with_values({"site.gpus": "auto", "job.mix": [1024, 4096]})
    run = waveform.series(s, np.hstack([STEADY, WITH_A_STOP]))
    assert np.ptp(run["demand"].values) == pytest.approx(1024 * 1200 * (1 - s["power.idle_share"]))
    assert run["training"].min() == pytest.approx(0.8)


def test_the_dimmer_trades_speed_for_time_under_the_ceiling():
    without, held = (measure(scenario(ceiling="46 MW", dimmer=on)) for on in (False, True))
    assert (without["time_over_ceiling"], without["speed"]) == pytest.approx((0.8, 1), abs=0.002)
    assert "ceiling" in without["status"]
    assert 0 < held["time_over_ceiling"] <= (3 + 2) / 600  # a poll and the delay, at the start
    assert held["speed"] == pytest.approx(ask("site", scenario(ceiling="46 MW")).speed.item(), abs=0.01)


@settings(max_examples=15)
@given(ramp=st.floats(0.2, 50), swing=st.floats(1, 50))
def test_the_battery_that_the_budget_sizes_meets_both_limits(ramp, swing):
    s = scenario(ramp_limit=f"{ramp} MW/s", swing_limit=f"{swing} MW", band_limit=1)
    plan = ask("site", s)
    sized = {f"power.site_battery_{name}": plan[f"battery_{name}"].item() / 32768 for name in ("energy", "power")}
    assert measure(s.with_si(sized), WITH_A_STOP)["status"] == "within every limit"


@pytest.mark.parametrize("short", ["energy", "power"])
def test_a_battery_that_is_too_small_is_reported(short):
    s = scenario(ramp_limit="1 MW/s", swing_limit="unlimited", band_limit=1)
    plan = ask("site", s)
    sized = {f"power.site_battery_{name}": plan[f"battery_{name}"].item() / 32768 for name in ("energy", "power")}
    sized[f"power.site_battery_{short}"] *= 0.7
    assert measure(s.with_si(sized), WITH_A_STOP)["status"] == "cannot meet the ramp limit"


@settings(max_examples=15)
@given(joules=st.tuples(*[st.floats(0, 1e5)] * 3), efficiency=st.floats(0.5, 1))
def test_grid_energy_is_load_plus_charge_plus_losses(joules, efficiency):
    sizes = dict(zip(waveform.STORES, joules, strict=True))
    s = scenario().with_si({f"power.{store}_energy": size for store, size in sizes.items()})
    s = s.with_si({f"power.{store}_efficiency": efficiency for store in sizes})
    run, way, lost = waveform.series(s, WITH_A_STOP), efficiency**0.5, 0
    for store, size in sizes.items():
        assert -1e-3 <= run[store].min() <= run[store].max() <= 32768 * size + 1e-3
        change = np.diff(run[store])
        lost += change.clip(min=0).sum() * (1 / way - 1) - change.clip(max=0).sum() * (1 - way)
    assert waveform.measure(s, run)["buffer_loss"] == pytest.approx(lost / run["time"].values[-1], abs=1e-3)


def test_a_curtailment_is_met_by_dimming_or_from_a_battery():
    request = {"curtailment": "15%", "curtailment_time": "5 min"}
    ignored = measure(scenario(**request, dimmer=False))
    dimmed = measure(scenario(**request))
    bridged = measure(scenario(**request, dimmer=False, site_battery_energy="50 Wh", site_battery_power="600 W"))
    assert ignored["time_over_ceiling"] == pytest.approx(0.5 * 0.8, abs=0.002)
    assert dimmed["time_over_ceiling"] <= 5 / 600
    assert dimmed["speed"] < 0.97
    assert (bridged["time_over_ceiling"], bridged["speed"]) == (0, 1)


@pytest.mark.parametrize("values", [{"ceiling": "5 MW"}, {"curtailment": "95%"}])
def test_a_ceiling_below_idle_draw_is_reported(values):
    assert ask("waveform", scenario(**values)).status == "the ceiling is below idle draw"


@pytest.mark.parametrize(
    ("values", "key"),
    [({"duration": "1 year"}, "time_step"), ({"time_step": "5 s"}, "time_step"), ({"band_low": "30 Hz"}, "band_low")],
)
def test_runs_that_cannot_work_are_refused(values, key):
    with pytest.raises(InputError, match=f"power.{key}: "):
        ask("waveform", scenario(**values))
