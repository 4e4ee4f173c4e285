"""How a design's time and cost move with its size, its later use, the buyer's choices and each input with a range."""

import numpy as np
import pandas as pd

from clusterbook.cluster.schedule import Route, Schedule
from clusterbook.planning.purchase.choice import USES, cost_of_a_run, followed_by, offer
from clusterbook.planning.sizing.candidates import Candidate
from clusterbook.planning.sizing.design import Design, design
from clusterbook.planning.sizing.sizer import Sizer
from clusterbook.planning.sizing.trials import job_of
from clusterbook.questions import cluster, find_question, ownership
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.ranges import Ranges, draw, ranges_among, unit_cube, values_at

SCALES = 2.0 ** np.array([-2, -1, -0.5, 0, 0.5, 1, 2])
ENDS = np.array([0.05, 0.95])  # of a range
DRAWS = 128
SURE = 0.9
WORTH_SHOWING = 0.05  # share of the cash


def by_size(sizer: Sizer, gpus: int) -> pd.DataFrame:
    """Jobs from a quarter to four times this one, each faster than all that are smaller, at the central estimate."""
    sizes = sizer.at_least(gpus * SCALES)
    sizes = sizes[[trial.fits for trial in sizer.search.attempt(sizes)]]
    jobs = job_of(sizer.scenario, sizes)
    answer = cluster.answer(jobs) | ownership.answer(jobs)
    table = pd.DataFrame(
        {"gpus": sizes} | {name: answer[name] for name in ("time_to_train", "cost", "capex", "rent_cost")}
    )
    times = table["time_to_train"]
    return table[np.isfinite(times) & (times == times.cummin())]


def by_use(found: Design, job: Scenario, busier: float) -> pd.Series:
    """The cost of a run, by the share of a bought cluster's time that other work would fill afterwards."""
    followed = followed_by(job, found.time_to_train or np.inf, USES * busier)
    return pd.Series(cost_of_a_run(followed, found.route), USES)


def by_choice(candidate: Candidate, schedule: Schedule, cash: float, use: float) -> pd.DataFrame:
    """The order if one choice of the buyer's is made otherwise, where that meets the deadline and moves the cash."""
    s, rows = candidate.scenario.quietly(), {}
    choices: dict[str, dict[str, object]] = {}
    if s["job.precision"] not in ("bf16", "fp16"):
        choices["In BF16"] = {"job.precision": "bf16"}
    elif s["hardware.flops_fp8"]:
        choices["In FP8"] = {"job.precision": "fp8"}
    if s.unless_auto("job.confidence", 0) < SURE:
        choices[f"To be {SURE:.0%} sure of the date"] = {"job.confidence": SURE}
    for name, values in choices.items():
        sizer = Sizer(s.with_values(values))
        if schedule.leaves_time(sizer.confidence) and (found := sizer.size(schedule)).in_time:
            rows[name] = offer(design(candidate, sizer, schedule), sizer.job(found.gpus), use)
    moving = {name: row for name, row in rows.items() if abs(row["cash"] - cash) > WORTH_SHOWING * cash}
    return pd.DataFrame.from_dict(moving, "index")


def uncertain(order: Scenario, of_the_run: list[str]) -> Ranges:
    """The ranges of the inputs of the run, and of the prices."""
    prices = [key for key in find_question("ownership").inputs(order) if key.startswith("cost.")]
    return ranges_among(dict.fromkeys(prices + of_the_run), order)


def by_assumption(order: Scenario, route: Route, ranges: Ranges) -> pd.DataFrame:
    """The time and cost with one input at a time at 5% and 95% of its range. The widest swing in cost is first."""
    inputs = {key: np.full((len(ranges), 2), order[key], float) for key in ranges}
    for row, (key, span) in enumerate(ranges.items()):
        inputs[key][row] = values_at(ENDS, span, whole=schema()[key].unit == "count")
    moved = order.with_samples(inputs)
    times, costs = (
        np.sort(np.broadcast_to(values, (len(ranges), 2)))
        for values in (cluster.answer(moved)["time_to_train"], cost_of_a_run(moved, route))
    )
    columns = {"time_low": times[:, 0], "time_high": times[:, 1], "cost_low": costs[:, 0], "cost_high": costs[:, 1]}
    about = {"label": [schema()[key].label for key in ranges], "value": [order.text(key) for key in ranges]}
    table = pd.DataFrame(about | columns, pd.Index(list(ranges), name="key"))
    table["swing"] = table["cost_high"] - table["cost_low"]
    return table.sort_values("swing", ascending=False, kind="stable")


def cash_interval(order: Scenario, chosen: pd.Series, ranges: Ranges) -> tuple[float, float]:
    """The 90% interval of the cash. A lease is signed before the run's length is known, and renewed if need be."""
    if chosen["route"] == "rent":
        order = order.with_si({"cost.rent_term": chosen["term"]})
    drawn = ownership.answer(order.with_samples(draw(ranges, unit_cube(DRAWS, len(ranges)))))
    low, high = np.quantile(drawn["capex" if chosen["route"] == "buy" else "rent_cost"], ENDS, method="inverted_cdf")
    return low, high
