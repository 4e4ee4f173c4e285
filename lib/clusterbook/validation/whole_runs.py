"""The goodput model beside whole training runs whose goodput was published."""

from typing import Any

import numpy as np
import pandas as pd

from clusterbook import workbook
from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.interval import likely_values, run_interval
from clusterbook.questions import simulate
from clusterbook.scenario import load
from clusterbook.scenario.yaml_file import read_yaml
from clusterbook.validation.real_runs import NO_LOSSES

FAULTS_ALONE = {
    "recovery.manual_share": 0.0,
    "recovery.divergence_interval": np.inf,
    "recovery.evaluation": 0.0,
    "recovery.catch_up": 0.0,
}


def whole_runs() -> pd.DataFrame:
    """A row for each run of `params/measured/whole-runs.yaml`, with its `measured` goodput beside four of ours.

    faults_only   from the run's size, faults and checkpoints, if every recovery is automatic
    ordinary      with our usual waits for a person, divergences, evaluation and catch-up: a forecast
    from_notes    with those losses as the run's own account gives them: hindsight
    simulated     the same inputs as `from_notes`, in the simulator

    `in_sample` marks a run from which an input was set, `rest` says what explains the gap that remains, and `source`
    is a key of sources.yaml. Our usual losses were chosen after reading these accounts, so none is a blind test.
    """
    runs = read_yaml(workbook.measured("whole-runs.yaml"))
    rows = {str(name): _compare(run) for name, run in runs.items()}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("run")


def _compare(run: dict[str, Any]) -> dict[str, Any]:
    ordinary = load(run["extends"], run["values"])
    from_notes = ordinary.with_values(run["from_notes"])
    return {
        "measured": float(run["measured"]),
        "faults_only": float(site_goodput(ordinary.with_si(FAULTS_ALONE))["goodput"]),
        "ordinary": float(site_goodput(ordinary)["goodput"]),
        "from_notes": float(site_goodput(from_notes)["goodput"]),
        "simulated": float(simulate.answer(from_notes)["goodput"]),
        "in_sample": run.get("in_sample") == "true",
        "rest": str(run["rest"]),
        "source": str(run["source"]),
    }


def goodput_by_size() -> pd.DataFrame:
    """A row for each run of `params/measured/goodputs.csv`, of which only the size is taken: the rest is h100-cluster.

    least, most       the published goodput, which may be a span or a bound
    predicted         ours
    left_out, miss    ours with `recovery.automated_from` fitted to the other runs, and its distance from that span
    low, high         the goodput at the ends of the run's interval, from downtime alone
    """
    runs = pd.read_csv(workbook.measured("goodputs.csv"), index_col="run")
    gpus, least, most = (runs[name].to_numpy() for name in ("gpus", "least", "most"))
    s = load("h100-cluster").with_si({"job.gpus": gpus})
    shares = site_goodput(s)
    interval = run_interval(s.with_si(NO_LOSSES), (1.0, 1.0), shares)

    sizes = likely_values(s, "recovery.automated_from", np.linspace(0, 1, 25))
    tried = site_goodput(s.with_si({"recovery.automated_from": sizes[:, None]}))["goodput"]  # by size, then by run
    misses = np.abs(tried - np.clip(tried, least, most))
    best_without = np.argmin(misses.sum(axis=1, keepdims=True) - misses, axis=0), np.arange(len(runs))
    return runs.assign(
        predicted=shares["goodput"],
        left_out=tried[best_without],
        miss=misses[best_without],
        low=shares["goodput"] / interval.high,
        high=shares["goodput"] / interval.low,
    )
