"""The goodput model beside whole training runs whose goodput was published."""

from typing import Any

import numpy as np
import pandas as pd

from clusterbook import workbook
from clusterbook.cluster.goodput import site_goodput
from clusterbook.questions import simulate
from clusterbook.scenario import load
from clusterbook.scenario.yaml_file import read_yaml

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
