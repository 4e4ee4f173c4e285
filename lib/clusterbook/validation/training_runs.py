"""The published training runs that the workbook holds."""

import pandas as pd

from clusterbook import workbook

FILES = ("training-runs.csv", "training-runs-unseen.csv", "training-runs-experts.csv")


def training_runs() -> pd.DataFrame:
    """A row for each run: its `case`, base `scenario`, scenario keys, `measured_step` in seconds, and `source`."""
    return pd.concat([pd.read_csv(workbook.measured(name)) for name in FILES], ignore_index=True)
