"""Each platform, bought or rented: what it costs for the work to come, and how far that can be trusted."""

from typing import Any

import numpy as np
import pandas as pd

from clusterbook.cluster.prices import Quote, gpu_price, quoted_rents, quotes
from clusterbook.cluster.schedule import Route
from clusterbook.models.cost.renting import committed_time
from clusterbook.models.quantities import Fraction, Number
from clusterbook.planning.sizing.design import Design
from clusterbook.questions import cluster, ownership
from clusterbook.scenario import Scenario

YOURS, EXAMPLE, LISTED, GUESSED = "yours", "an example", "from a listing", "our guess"
USES = np.linspace(0, 1, 101)  # after the run
FREE_STORAGE = {"cost.storage_node": 0, "cost.disk": 0, "cost.flash": 0}


def use_after(s: Scenario) -> Fraction:
    """Share of the rest of a bought cluster's life that other work would fill."""
    return float(s.unless_auto("cost.use_after", 0 if s.entry("cost.use").origin == "assumed" else s["cost.use"]))


def busier(design: Design, bought: Design) -> float:
    """How much more of its time a design needs than the one that would be bought, to do the same work."""
    if design.time_to_train and bought.time_to_train and bought.reachable:
        return design.time_to_train / bought.time_to_train
    return 1.0


def followed_by(job: Scenario, seconds: float, use: Fraction) -> Scenario:
    """The job's scenario, in which its run of so many seconds is followed by this use."""
    share = min(seconds / job["cost.gpu_life"], 1)
    return job.with_si({"cost.use": share + (1 - share) * np.minimum(use, 1)})


def cost_of_a_run(s: Scenario, route: Route) -> Number:
    """All that the hardware's life costs, shared among the runs like this one that its use amounts to."""
    result = "cost_per_million_tokens" if route == "buy" else "rented_per_million_tokens"
    return ownership.answer(s)[result] * s["job.tokens"] / 1e6


def offer(design: Design, job: Scenario, use: Fraction) -> dict[str, Any]:
    """A row of the table of offers. The cost is a straight line in the price, with this `slope`."""
    s = followed_by(job, design.time_to_train or np.inf, use)
    cost = float(cost_of_a_run(s, design.route))
    if design.route == "buy":
        key, is_quoted, term = "cost.gpu", Quote(design.platform, None) in quotes(s), np.nan
        cash, price = design.capex, float(gpu_price(s))
        slope = float(cost_of_a_run(s.with_si({"cost.quotes": (), "cost.gpu": price + 1}), "buy")) - cost
    else:
        key, is_quoted = "cost.rent", bool(quoted_rents(s, design.platform))
        term = float(ownership.answer(s)["rented_term"])
        lease = ownership.answer(s.with_si({"cost.rent_term": term}))
        cash, price = float(lease["rent_cost"]), float(lease["rent_per_gpu_hour"])
        slope = float(cost_of_a_run(s.with_si(FREE_STORAGE), "rent")) / price if price else np.nan
    run = cluster.answer(s)
    fastest, slowest = (float(run[end] / run["time_to_train"]) for end in ("time_to_train_low", "time_to_train_high"))
    checked = design.platform in s["job.checked_platforms"]
    basis, why, (cheapest, dearest) = _evidence(s, key, is_quoted)
    return {
        "route": design.route,
        "platform": design.platform,
        "reachable": design.reachable,
        "gpus": design.gpus,
        "gpus_provisioned": design.gpus_provisioned,
        "chance": design.chance,
        "cost": cost,
        "cash": cash,
        "term": term,
        "leased": float(committed_time(design.time_to_train or np.inf, term)),  # whole terms
        "price": price,
        "slope": slope,
        "basis": basis,
        "why": why,
        "checked": checked,
        "doubts": (basis == GUESSED) + (not checked),
        "price_may_save": (1 - cheapest) * price * slope,
        "price_may_add": (dearest - 1) * price * slope,
        "speed_may_save": 0 if checked else (1 - fastest) * cost,
        "speed_may_add": 0 if checked else (slowest - 1) * cost,
    }


def _evidence(s: Scenario, key: str, is_quoted: bool) -> tuple[str, str, tuple[float, float]]:
    """What a price rests on, why we chose it, and the ends of its range over its value."""
    if is_quoted:
        return EXAMPLE if s.entry("cost.quotes").origin == "assumed" else YOURS, "", (1, 1)
    entry = s.entry(key)
    if entry.origin != "assumed":
        return YOURS, "", (1, 1)
    ends = (entry.range[0] / s[key], entry.range[1] / s[key]) if entry.range and s[key] else (1, 1)
    return GUESSED if entry.why.startswith("a guess") else LISTED, entry.why, ends


def ranked(offers: list[dict[str, Any]]) -> pd.DataFrame:
    """The offers that are in time, the cheapest first, and then the rest.

    One `could_win` if it beats the cheapest with every guess and unchecked speed in its favour, and any one listed
    price. Its `cautious` cost has its own guess and speed against it. `wins_below` is NaN if no price wins.
    """
    table = pd.DataFrame(offers).sort_values(["reachable", "cost"], ascending=[False, True], ignore_index=True)
    leader, is_guess = table.iloc[0], table["basis"] == GUESSED
    guesses = table["speed_may_save"] + table["price_may_save"] * is_guess
    guesses += leader["speed_may_add"] + leader["price_may_add"] * is_guess[0]
    listing = np.maximum(table["price_may_save"] * ~is_guess, leader["price_may_add"] * ~is_guess[0])
    table["could_win"] = table["reachable"] & (table["cost"] - leader["cost"] <= guesses + listing)

    table["cautious"] = table["cost"] + table["speed_may_add"] + table["price_may_add"] * is_guess

    costs = table["cost"].where(table["reachable"])
    to_beat = pd.Series([costs.drop(row).min() for row in table.index])
    wins_below = table["price"] + (to_beat - costs) / table["slope"]
    return table.assign(wins_below=wins_below.where(wins_below > 0))


def best_supported(offers: pd.DataFrame) -> pd.Series:
    """The one in time with the least `cautious` cost. One with a guessed price and an unchecked speed comes last."""
    order = offers.assign(unsupported=offers["doubts"] == 2)[offers["reachable"]]
    return offers.loc[order.sort_values(["unsupported", "cautious"]).index[0]]


def clear_winner(offers: pd.DataFrame, platforms: int) -> str | None:
    """The cheapest of so many platforms, unless another could win or no run checks its speed."""
    if offers["platform"][offers["could_win"]].nunique() != 1:
        return None
    return str(offers["platform"][0]) if offers["checked"][0] or platforms == 1 else None
