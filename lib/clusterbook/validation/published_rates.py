"""The interruption rates that are published for large training clusters."""

import pandas as pd

from clusterbook import workbook
from clusterbook.models.failure.rates import per_8k_gpu_day, poisson_interval


def published_rates() -> pd.DataFrame:
    """A row for each system, with its `rate` per 8,000 GPUs a day, what that `counts`, and its `source`.

    Where the number of `events` is published, `low` and `high` are the exact 95% Poisson interval of the rate.
    """
    systems = pd.read_csv(workbook.measured("interruption-rates.csv"), index_col="system")
    rate = per_8k_gpu_day(systems["gpu_hours_between"] * 3600)
    low, high = poisson_interval(systems["events"])
    return systems.assign(rate=rate, low=rate * low / systems["events"], high=rate * high / systems["events"])
