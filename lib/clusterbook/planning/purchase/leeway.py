"""How a design's time and cost move with its size, and with each input that has a range."""

import numpy as np
import pandas as pd

from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.questions import find_question
from clusterbook.scenario import schema
from clusterbook.study.sampling import evaluate, values_at

SCALES = 2.0 ** np.array([-2, -1, -0.5, 0, 0.5, 1, 2])
ENDS = np.array([0.05, 0.95])  # of a range


def by_size(sizer: Sizer, gpus: int) -> pd.DataFrame:
    """Jobs from a quarter to four times this one, each faster than all that are smaller, at the central estimate."""
    sizes = sizer.at_least(gpus * SCALES)
    sizes = sizes[[trial.fits for trial in sizer.central.attempt(sizes)]]
    answer = evaluate(find_question("cluster"), sizer.scenario, {"job.gpus": sizes})
    table = pd.DataFrame({"gpus": sizes} | {name: answer[name] for name in ("time_to_train", "cost", "capex")})
    times = table["time_to_train"]
    return table[np.isfinite(times) & (times == times.cummin())]


def by_assumption(sizer: Sizer, gpus: int) -> pd.DataFrame:
    """The time and cost with one input at a time at 5% and 95% of its range. The widest swing in cost is first."""
    s, ranges = sizer.with_gpus(gpus), sizer.ranges
    inputs = {key: np.full(2 * len(ranges), s[key], float) for key in ranges}
    for row, (key, span) in enumerate(ranges.items()):
        inputs[key][2 * row : 2 * row + 2] = values_at(ENDS, span, whole=schema()[key].unit == "count")
    answer = evaluate(find_question("cluster"), s, inputs)
    times, costs = (np.sort(answer[name][: 2 * len(ranges)].reshape(-1, 2)) for name in ("time_to_train", "cost"))
    columns = {"time_low": times[:, 0], "time_high": times[:, 1], "cost_low": costs[:, 0], "cost_high": costs[:, 1]}
    about = {"label": [schema()[key].label for key in ranges], "value": [s.text(key) for key in ranges]}
    table = pd.DataFrame(about | columns, pd.Index(list(ranges), name="key"))
    table["swing"] = table["cost_high"] - table["cost_low"]
    return table.sort_values("swing", ascending=False, kind="stable")
