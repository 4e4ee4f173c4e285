"""Predicted GPU time beside that of published pre-training runs, and the fit of a real team's losses to them.

`python -m clusterbook.validation.real_runs` prints the constants for `scenario/keys/job.yaml`.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from clusterbook import workbook
from clusterbook.cluster.job import transformer
from clusterbook.models.quantities import HOUR
from clusterbook.models.training.waterfall import joint_error, team_shortfall
from clusterbook.questions import cluster
from clusterbook.scenario import Scenario, load

WIDEST = 2.7  # high over low, for the median run: a wider interval is of little use to a buyer
LEFT_OUT = ["left_out", "left_out_low", "left_out_high"]
NO_LOSSES = {"job.layout_loss": 0.0, "job.software_loss": 0.0}


def real_runs() -> pd.DataFrame:
    """A row for each run of `params/measured/published-runs.csv`, with layout and batch on auto. Times are GPU-seconds.

    measured                 what its maker states; not `plain` if that is doubtful, or more than pre-training
    predicted, low, high     `gpu_time` and its interval, with the shipped constants: in sample
    left_out, _low, _high    the same with the constants fitted to the other makers' runs
    envelope                 6 x active parameters x tokens, at the other makers' median share of the BF16 peak
    """
    runs = bare_runs().assign(**dict.fromkeys(LEFT_OUT, np.nan))
    for maker, own in runs.groupby("maker"):
        others = runs[runs["maker"] != maker]
        fitted = fit_losses(others)
        loss = (1 + fitted["job.layout_loss"]) * (1 + fitted["job.software_loss"]) - 1
        centre, low, high = _with_losses(own, loss, fitted["job.loss_spread"])
        runs.loc[own.index, LEFT_OUT] = np.transpose([centre, low, high])
        runs.loc[own.index, "envelope"] = own["at_peak"] * (others["measured"] / others["at_peak"]).median()
    return runs.drop(columns=["bare_low", "bare_high", "own_layout", "at_peak"])


def fit_losses(runs: pd.DataFrame) -> dict[str, float]:
    """The three constants, from rows of `bare_runs`.

    The two losses put the median run on its prediction. The spread makes the interval's upper half as wide as the plain
    runs' errors on that side, taken as half of a normal distribution, as far as WIDEST allows.
    """
    layout = np.exp(np.log(runs["own_layout"]).mean())
    usual = (runs["measured"] / runs["bare"]).median()
    plain = runs[runs["plain"]]
    excess = np.log(plain["measured"] / (usual * plain["bare"])).clip(lower=0)
    reach = ndtri(0.95) * np.sqrt(2 * np.mean(excess**2))

    def is_allowed(spread: float) -> bool:
        centre, low, high = _with_losses(plain, usual - 1, spread)
        return np.log((high / centre).median()) <= reach and (high / low).median() <= WIDEST

    spread = max(filter(is_allowed, np.arange(10, 100) / 10), default=1.0)
    return {"job.layout_loss": layout - 1, "job.software_loss": usual / layout - 1, "job.loss_spread": spread}


def _with_losses(runs: pd.DataFrame, loss: float, spread: float) -> tuple[pd.Series, pd.Series, pd.Series]:
    """What `cluster` would give for these runs with these constants: the GPU time, and the ends of its interval."""
    least, usual, most = team_shortfall(loss, spread, np.array([0.05, 0.5, 0.95]))
    centre = runs["bare"] * usual
    below, above = joint_error([runs["bare_low"], least / usual]), joint_error([runs["bare_high"], most / usual])
    return centre, centre / below, centre * above


def bare_runs() -> pd.DataFrame:
    """Each run with its GPU time from steps and stops alone, `bare`, and that interval's ends over it.

    `own_layout` is the time on the layout that the run's makers state, over that on the fastest.
    """
    table = pd.read_csv(workbook.measured("published-runs.csv"), dtype=str, index_col="case")
    return pd.DataFrame([_bare(row.dropna()) for _, row in table.iterrows()], table.index)


def _bare(row: pd.Series) -> dict[str, Any]:
    s = load(row["scenario"], row.filter(like=".").to_dict())
    shipped, bare = cluster.answer(s), cluster.answer(s.with_si(NO_LOSSES))
    model = transformer(s)
    return {
        "maker": row["maker"],
        "plain": row["plain"] == "true",
        "gpus": s["job.gpus"],
        "measured": float(row["measured_gpu_hours"]) * HOUR,
        "predicted": float(shipped["gpu_time"]),
        "low": float(shipped["gpu_time_low"]),
        "high": float(shipped["gpu_time_high"]),
        "bare": float(bare["gpu_time"]),
        "bare_low": float(bare["gpu_time_low"] / bare["gpu_time"]),
        "bare_high": float(bare["gpu_time_high"] / bare["gpu_time"]),
        "own_layout": _on_own_layout(s, row) / float(bare["gpu_time"]) if "layout" in row else np.nan,
        "at_peak": float(6 * model.parameters(model.active_experts) * s["job.tokens"] / s["hardware.flops_bf16"]),
        "source": row["source"],
    }


def _on_own_layout(s: Scenario, row: pd.Series) -> float:
    layout = dict(pair.split("=") for pair in row["layout"].split())
    return float(cluster.answer(s.with_values(layout).with_si(NO_LOSSES))["gpu_time"])


if __name__ == "__main__":
    for key, value in fit_losses(bare_runs()).items():
        print(f"{key}: {value:.2f}")
