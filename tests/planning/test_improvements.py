import numpy as np
import pytest

from clusterbook import InputError, ask, improvements, load

DAY = 86_400


def days(scenario):
    return ask("cluster", scenario.quietly()).time_to_train.item() / DAY


def test_a_change_of_your_own_gains_what_the_exact_formula_says(tmp_path):
    mine = tmp_path / "half.yaml"
    mine.write_text("# Halve the restart.\n# By a smaller image.\nvalues: {recovery.restart: 300 s}\n")
    [row] = improvements("textbook", [mine]).itertuples()
    mtbi = 47_000 * 3600 / 32_768
    assert row.goodput == pytest.approx(0.8250 * np.exp(300 / mtbi), abs=1e-4)
    assert row.days_saved == pytest.approx(days(load("textbook")) * -np.expm1(-300 / mtbi))
    assert (row.Index, row.advice, row.what) == ("half", "Halve the restart", "By a smaller image.")


def test_each_row_is_what_the_same_changes_give_by_name():
    ranked, before = improvements("h100-cluster"), ask("cluster", "h100-cluster")
    assert {"fp8", "paft", "fast-restart", "automatic-recovery", "async-checkpoint"} <= set(ranked.index)
    for name, row in ranked.iterrows():
        after = ask("cluster", load(["h100-cluster", *name.split(" + ")]).quietly())
        more_tokens = float(before.token_worth / after.token_worth)
        assert row.gain == pytest.approx(float(after.goodput - before.goodput), abs=1e-9)
        assert row.days_saved * DAY == pytest.approx(float(before.time_to_train - more_tokens * after.time_to_train))
        assert row.usd_saved == pytest.approx(float(before.cost - more_tokens * after.cost))
        assert row.days_saved_low < row.days_saved < row.days_saved_high
    singles, [together] = ranked[~ranked.together], ranked[ranked.together].itertuples()
    assert singles.days_saved.is_monotonic_decreasing
    assert singles.days_saved.max() < together.days_saved < singles.days_saved[together.Index.split(" + ")].sum()


def test_what_a_scenario_has_or_cannot_have_is_not_offered():
    assert "paft" not in improvements(load(["h100-cluster", "paft"])).index
    a100 = load("h100-cluster", {"hardware.platform": "a100"})
    assert "fp8" not in improvements(a100).index
    with pytest.raises(InputError, match="precision"):
        improvements(a100, ["fp8"])
    assert improvements(load(["h100-cluster", "fp8"]), "fp8").empty


def test_only_the_rest_of_a_run_is_saved_from():
    whole = improvements(load("h100-cluster", {"job.tokens": "8T"}), "fp8")
    quarter = improvements(load("h100-cluster", {"job.tokens": "8T", "job.tokens_done": "6T"}), "fp8")
    assert quarter.days_saved.item() == pytest.approx(whole.days_saved.item() / 4)


def test_a_stated_interval_that_is_far_off_comes_first_with_the_one_to_set():
    stated = load("h100-cluster", {"checkpoint.interval": "12 h"})
    tuned = stated.with_values({"checkpoint.interval": "auto"}).quietly()
    best = ask("goodput", tuned)
    first = improvements(stated).iloc[0]
    assert (first.name, first.goodput) == ("best-interval", pytest.approx(best.goodput.item()))
    steps = best.interval.item() / ask("step", tuned).step.item()
    assert first.advice == f"Checkpoint every {best.interval.item() / 60:.0f} min, or {steps:.0f} steps"


def test_a_stated_reserve_that_is_far_too_small_comes_first():
    stated = load("h100-cluster", {"spares.reserve": "0.5%"})
    enough = stated.with_values({"spares.reserve": ask("reserve", stated.quietly()).reserve.item()})
    first = improvements(stated).iloc[0]
    assert first.name == "enough-spares"
    assert first.goodput == pytest.approx(ask("goodput", enough).goodput.item())
    assert first.name not in improvements(enough).index
