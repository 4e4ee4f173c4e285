"""The published training runs that the workbook holds."""

import pandas as pd

from clusterbook import workbook

TABLES = {
    "fitted": "training-runs.csv",
    "other dense": "training-runs-unseen.csv",
    "experts": "training-runs-experts.csv",
}


def training_runs() -> pd.DataFrame:
    """A row for each run: its `case`, base `scenario`, scenario keys, `measured_step` in seconds, and `source`."""
    return pd.concat([pd.read_csv(workbook.measured(name)) for name in TABLES.values()], ignore_index=True)
