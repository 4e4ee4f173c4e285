"""The cheapest slice, reserve, checkpoint cadence and replica count that meet a target, or the most training."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterbook.cluster.cost import capital
from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.jobs import active_gpus, domains_in_use, largest_job
from clusterbook.cluster.recovery import checkpoint_size, job
from clusterbook.cluster.sizing import slice_gpus
from clusterbook.cluster.slices import rack_speed, suits_job
from clusterbook.cluster.step import training_step
from clusterbook.cluster.supply import group_domains
from clusterbook.errors import InputError
from clusterbook.models.failure.zones import in_whole_groups
from clusterbook.planning.plan_summary import COLUMNS, Targets, in_reach, is_owned, out_of_reach, pool_count, remarks_on
from clusterbook.planning.sizing.trials import job_sizes
from clusterbook.questions import as_scenario, cluster, pool
from clusterbook.scenario import Scenario, fmt
from clusterbook.scenario.caveats import with_caveats

RUNNERS_UP, GRID, MOST_SLICES = 4, 12, 40
SMALLER_JOBS = np.linspace(1, 0.85, 16)  # of the largest that leaves enough spares; one may suit the layout better
AS_CLOSE = 1.02  # a design that misses a target by 2% more than the best is as close, so the cheaper one wins


@dataclass(frozen=True)
class Plan:
    """The options that meet the targets, best first; or, if none does, the one that comes closest."""

    targets: dict[str, float]
    reachable: bool
    binds: str | None  # if not: availability, or the largest of goodput's lost_* shares
    summary: str
    options: pd.DataFrame
    values: dict[str, Any]  # turn the scenario into the first option
    warnings: tuple[str, ...] = ()

    def table(self) -> pd.DataFrame:
        """The options as people write them, a column for each."""
        names = ["plan" if self.reachable else "closest", *(f"runner-up {n}" for n in range(1, len(self.options)))]
        rows = {label: [fmt(value, unit) for value in self.options[name]] for name, (label, unit) in COLUMNS.items()}
        return pd.DataFrame(rows, names).T

    def _repr_html_(self) -> str:
        values = f"<p>As a scenario: <code>values = {escape(repr(self.values))}</code></p>"
        return f"<p><b>{escape(self.summary)}</b></p>{self.table().to_html(border=0)}{values}"


def plan(
    scenario: Scenario | str | Path,
    goodput: float | None = None,
    availability: float | None = None,
    slice: int | None = None,
) -> Plan:
    """What to buy for the jobs or, if `site.gpus` is set, the job that trains most on those GPUs.

    With no target given, availability must meet `spares.target`. With no `slice`, the plan chooses among those that
    suit the job's layout and its placement groups.
    """
    given = {name: aim for name, aim in {"goodput": goodput, "availability": availability}.items() if aim is not None}
    for name, aim in given.items():
        if not 0 < aim < 1:
            raise InputError(f"The {name} target must be more than 0% and less than 100%. Write it like 90% or 0.9.")
    found, warnings = with_caveats("plan", lambda s: _plan(s, given, slice), as_scenario(scenario))
    return replace(found, warnings=tuple(warnings))


def _plan(s: Scenario, given: Targets, fixed_slice: int | None) -> Plan:
    targets = given or {"availability": s["spares.target"]}
    s = s.with_values({"checkpoint.interval": "auto"}, "plan")
    if fixed_slice is not None:
        s = s.with_values({"spares.slice": fixed_slice}, "plan")
    if s["job.sync_steps"] > 1 and not s["job.mix"]:  # each replica has spares of its own, so their number is held
        s = s.with_values({"job.sync_replicas": pool_count(s) // s["site.jobs"]}, "plan")
    searched = s.quietly()
    slices, unsuited = ([fixed_slice], False) if fixed_slice else _slices(searched)
    table = _search(searched.with_si(_designs(searched, slices)), targets)

    met = table[_shortfall(table, targets) == 0]
    options = table.head(1) if met.empty else _with_runners_up(met, slice_gpus(s))
    values_of = [_as_values(s, option) for _, option in options.iterrows()]
    planned = [searched.with_values(values, "plan") for values in values_of]
    options = options.assign(
        capex=[float(capital(each).total) for each in planned],
        time_to_train=[float(cluster.answer(each)["time_to_train"]) for each in planned],
    )
    best, values = options.iloc[0], values_of[0]
    losses = site_goodput(s.with_values(values, "plan"))
    if met.empty:
        binds, summary = out_of_reach(best, targets, losses)
    else:
        binds, summary = None, " ".join([in_reach(s, best, targets), *remarks_on(searched, best, targets, unsuited)])
    counts = {name: int for name, (_, unit) in COLUMNS.items() if unit == "count"}
    shown = options[list(COLUMNS)].astype(counts).reset_index(drop=True)
    return Plan(targets, not met.empty, binds, summary, shown, values)


def _shortfall(found: Any, targets: Targets) -> Any:
    return sum(np.maximum(aim - found[name], 0) for name, aim in targets.items())


def _slices(s: Scenario) -> tuple[list[int], bool]:
    """The slices to try, in whole trays from half a domain up, and whether any were left out as unsuited to the job."""
    domain, own = s["hardware.domain_gpus"], int(slice_gpus(s))
    slices = np.array(sorted({own, *range(domain, domain // 2, -s["hardware.tray_gpus"])[:MOST_SLICES]}))
    if len(slices) == 1:
        return [own], False
    suited = slices[suits_job(largest_job(s), slices)]
    return suited.tolist() or [own], len(suited) < len(slices)


def _designs(s: Scenario, slices: list[int]) -> dict[str, np.ndarray]:
    """A row for each slice, and under PAFT for each replica size.

    A replica is halved for as long as it holds the model's state in half of its memory.
    """
    if not s["recovery.paft"]:
        return {"spares.slice": np.array(slices, float)[:, None]}
    stated = s["recovery.replica_gpus"]
    least = max(2 * checkpoint_size(s) / s["hardware.memory"], s["hardware.domain_gpus"])
    replicas = [stated, *(gpus for gpus in stated // 2 ** np.arange(1, 7) if gpus >= least)]
    rows = np.array([(size, replica) for size in slices for replica in replicas], float)
    return {"spares.slice": rows[:, :1], "recovery.replica_gpus": rows[:, 1:]}


def _search(designs: Scenario, targets: Targets) -> pd.DataFrame:
    """Each design with the fewest spare domains that meet the targets, and with more, best first."""
    most = _most_spares(designs)
    fewest = _fewest(lambda spare: _shortfall(_outcome(_with_spares(designs, spare)), targets), most)
    if is_owned(designs) and not designs["job.mix"]:
        options = _with_job(designs, _jobs_that_fill(_with_spares(designs, fewest)))
        run = cluster.answer(options)
        to_learn = run["time_to_train"] / run["token_worth"]
        found = _outcome(options) | {"rank": np.where(run["fits"], to_learn, np.inf)}
    else:
        found = _outcome(_with_spares(designs, np.minimum(fewest + np.arange(RUNNERS_UP + 1), most)))
        price = found["price_of_gpus"] + found["gpus_provisioned"]  # the count decides if all is free
        found["rank"] = -found["active_gpus"] * found["speed"] if is_owned(designs) else price / found["speed"]
    table = pd.DataFrame(dict(zip(found, map(np.ravel, np.broadcast_arrays(*found.values())), strict=True)))
    short = _shortfall(table, targets)
    table["shortfall"] = np.maximum(short, AS_CLOSE * short.min())
    return table.sort_values(["shortfall", "rank", "replicas", "availability"], ascending=[True, True, True, False])


def _jobs_that_fill(largest: Scenario) -> np.ndarray:
    """For each design, sizes up to that of its largest job, each cut down to the GPUs that its layout uses."""
    room, group = largest["job.gpus"] // pool_count(largest), group_domains(largest) * largest["spares.slice"]
    allowed = job_sizes(largest.with_si({"spares.slice": 1}), most=int(largest["site.gpus"]))
    largest.require(allowed[0] <= room, "site.gpus", "is too few for the stated layout and its spares. Raise it.")
    wanted = np.clip(in_whole_groups(room * SMALLER_JOBS, group), np.minimum(group, room), room)
    sizes = allowed[np.maximum(np.searchsorted(allowed, wanted, side="right") - 1, 0)]
    for _ in range(2):  # an automatic batch follows the size, and may then leave GPUs idle again
        sizes = training_step(largest_job(_with_job(largest, sizes)))["gpus_used"]
    return sizes


def _owned_by_a_pool(s: Scenario) -> float:
    """Domains of the site for each pool of spares."""
    domain, pools = s["hardware.domain_gpus"], pool_count(s)
    each = s["site.gpus"] // domain // pools
    for_each_job = f" for each of the {pools} jobs" if pools > 1 else ""
    s.require(each > 0, "site.gpus", f"is less than one domain of {domain} GPUs{for_each_job}. Raise it.")
    return float(each)


def _most_spares(designs: Scenario) -> np.ndarray:
    """For each design, the most spare domains that one pool may have."""
    if not is_owned(designs):
        return domains_in_use(designs) / pool_count(designs)
    owned, group = _owned_by_a_pool(designs), group_domains(designs)
    designs.require(np.any(group <= owned), "spares.group_gpus", "takes more domains than a job can have. Lower it.")
    return np.maximum(owned - group, 0)


def _with_spares(s: Scenario, spare: np.ndarray) -> Scenario:
    """Each design with so many spare domains in a pool, on top of the jobs or out of the domains owned."""
    if not is_owned(s):
        return s.with_si({"spares.reserve": spare / (domains_in_use(s) / pool_count(s))})
    owned = _owned_by_a_pool(s)
    return _with_job(s, in_whole_groups(owned - spare, np.minimum(group_domains(s), owned)) * s["spares.slice"])


def _with_job(s: Scenario, gpus: np.ndarray) -> Scenario:
    """Each design with so many active GPUs in a pool, and the rest of the domains owned as spares."""
    working = np.ceil(gpus / s["spares.slice"])
    reserve = np.minimum(_owned_by_a_pool(s) / working - 1, 1)
    return s.with_si({"job.gpus": pool_count(s) * gpus, "spares.reserve": reserve})


def _outcome(s: Scenario) -> dict[str, Any]:
    """What each design gives. An owner's mix has the room of `job.gpus`, whether or not it fits there."""
    if is_owned(s) and s["job.mix"]:
        working = s["job.gpus"] // s["spares.slice"]
        found = pool.share(s, working) | {"active_gpus": working * active_gpus(s) // domains_in_use(s)}
    else:
        found = pool.share(s, domains_in_use(s))
    largest = job(largest_job(s))
    return found | {
        "slice": s["spares.slice"],
        "reserve": s["spares.reserve"],
        "spare_domains": found["domains"] - found["domains_needed"],
        "replica_gpus": s["recovery.replica_gpus"] if s["recovery.paft"] else 0,
        "replicas": largest.replicas,
        "interval": largest.interval,
        "speed": rack_speed(s),
    }


def _fewest(shortfall: Callable[[np.ndarray], np.ndarray], most: np.ndarray) -> np.ndarray:
    """For each row, the least count up to `most` with no shortfall, or else about the least, on ever finer grids."""
    low, high, least = np.zeros_like(most), most, np.inf
    while True:
        grid = np.round(np.geomspace(low[:, 0] + 1, high[:, 0] + 1, GRID, axis=1)) - 1
        short = np.broadcast_to(shortfall(grid), grid.shape)
        least = np.minimum(least, short.min(axis=1, keepdims=True))
        first = np.argmax(short <= AS_CLOSE * least, axis=1, keepdims=True)
        high = np.take_along_axis(grid, first, 1)
        low = np.minimum(np.take_along_axis(grid, np.maximum(first - 1, 0), 1) + 1, high)
        if (low == high).all():
            return high


def _with_runners_up(met: pd.DataFrame, own_slice: float) -> pd.DataFrame:
    """The best option, the best of the other slices with the scenario's own among them, and then larger reserves."""
    met = met.drop_duplicates(["slice", "spare_domains"])
    other_slice = met["slice"].ne(own_slice) & (met.index != met.index[0])
    by_interest = met.assign(again=met.duplicated("slice"), other=other_slice)
    kept = by_interest.sort_values(["again", "other"], kind="stable").head(RUNNERS_UP + 1)
    return met[met.index.isin(kept.index)]


def _as_values(s: Scenario, best: pd.Series) -> dict[str, Any]:
    # The reserve is rounded down, but finely enough to round up to the same number of domains.
    places = 10 ** (math.ceil(math.log10(best["domains"])) + 1)
    values = {
        "spares.slice": int(best["slice"]),
        "spares.reserve": math.floor(best["reserve"] * places) / places,
        "checkpoint.interval": "auto",
    }
    if s["recovery.paft"]:
        values["recovery.replica_gpus"] = int(best["replica_gpus"])
    if s["job.sync_steps"] > 1 and not s["job.mix"]:
        values["job.sync_replicas"] = int(s["job.sync_replicas"])
    if is_owned(s) and not s["job.mix"]:
        values["job.gpus"] = int(best["active_gpus"])
    return values
