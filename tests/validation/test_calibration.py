import numpy as np
import pandas as pd
import pytest

from clusterbook import load, workbook
from clusterbook.validation.calibration import BY_PLATFORM, SHARED, fit_steps


@pytest.fixture(scope="module")
def runs():
    rows = pd.read_csv(workbook.measured("training-runs.csv"))
    return rows, [load(row.scenario, row.filter(like=".").to_dict()) for _, row in rows.iterrows()]


def test_the_shipped_constants_are_those_of_the_fit(runs):
    rows, scenarios = runs
    fitted = fit_steps(scenarios, rows.measured_step.to_numpy(), np.ones((1, len(rows))))[0].iloc[0]
    shipped = {s["hardware.platform"]: s[BY_PLATFORM] for s in scenarios} | {key: scenarios[-1][key] for key in SHARED}
    assert shipped == pytest.approx(fitted.to_dict(), rel=0.01)


def test_calculons_runs_are_predicted_better_with_each_model_left_out(runs):
    rows, scenarios = runs
    chosen = rows.index[rows.source == "RECOMP"]
    seen = rows["model.hidden"].to_numpy() != rows["model.hidden"][chosen].to_numpy()[:, None]
    predicted = fit_steps(scenarios, rows.measured_step.to_numpy(), seen)[1][np.arange(len(chosen)), chosen]
    assert np.abs(predicted / rows.measured_step[chosen] - 1).mean() < 0.0365


def test_a_run_that_is_left_out_does_not_reach_the_fit(runs):
    rows, scenarios = runs
    seen, measured = np.array([[False, True, True]]), rows.measured_step.to_numpy()[:3]
    first, second = (fit_steps(scenarios[:3], measured * [wrong, 1, 1], seen)[0] for wrong in (1, 5))
    assert first.equals(second)
