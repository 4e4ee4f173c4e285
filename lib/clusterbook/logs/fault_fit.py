"""What a table of faults says about a fleet, as findings and as scenario values."""

import numpy as np
import pandas as pd
from scipy import special

from clusterbook.logs import fault_statistics as statistics
from clusterbook.logs.faults import FaultLog
from clusterbook.logs.result import Estimate, Figure, Fit
from clusterbook.models.failure.bursts import Clustering, spell_memory
from clusterbook.models.failure.fault_log import Outages, down_p99, down_shares, p99_of_logs
from clusterbook.models.failure.rates import poisson_interval
from clusterbook.models.failure.spares import spare_nodes
from clusterbook.scenario import fmt
from clusterbook.tables.times import DAY

WEEK = 7 * DAY
SPELL = 3 * WEEK  # the swing is fitted to suit this length, which therefore hardly moves the spares
LONGEST_REPAIR = 3650 * DAY  # that a scenario takes
ENOUGH = 30  # outages, below which only the rate and the mean repair are fitted
SIMULATED = 3_000  # faults a log, above which the interval from log to log is not simulated


def fit_log(log: FaultLog, nodes: int, gpus_per_node: int | None) -> Fit:
    """Fit a log that was read from files."""
    fit = fit_faults(log.faults, nodes, gpus_per_node, log.begin, log.end, moment=statistics.BURST_WINDOW)
    fit.figures = {"rows": Figure("rows", log.rows)} | fit.figures
    if log.snapshot:
        fit.add("open_repairs", "of which still open", fit.figures["outages"].value)
        fit.doubt(
            "The log lists only faults that are still open, so the true rate is higher and no repair is fitted. "
            "Export the whole history, as sacctmgr -P show event Start=2025-01-01 does."
        )
    return fit


def fit_faults(
    faults: pd.DataFrame,
    nodes: int,
    gpus_per_node: int | None,
    begin: float,
    end: float,
    simulate: bool = True,
    moment: float = 0.0,
) -> Fit:
    """Fit a table of node, start, end (NaN while open) and cause, observed from `begin` to `end`.

    In a table without any end, faults of one node that are at most `moment` apart make one outage.
    """
    if not faults["start"].is_monotonic_increasing:
        faults = faults.sort_values("start")
    span, names = end - begin, faults["node"].astype("category").cat
    low, high = poisson_interval(len(faults))
    per_1000, causes = 1000 * DAY / (nodes * span), faults["cause"].value_counts()
    fit = Fit({})
    fit.figures = {
        "faults": Figure("faults", len(faults)),
        "rate_per_1000_node_days": Figure("faults per 1,000 node-days", len(faults) * per_1000, "number"),
        "rate_low": Figure("its exact 95% interval, from", low * per_1000, "number"),
        "rate_high": Figure("its exact 95% interval, to", high * per_1000, "number"),
        "causes": Figure("faults by cause", {str(c) or "not given": int(n) for c, n in causes[causes > 0].items()}),
    }
    # Without any end, an outage is a moment. With some, one that is open lasts beyond the log.
    timed, start = faults["end"].notna().any(), faults["start"].to_numpy(float) - begin
    back = faults["end"].fillna(np.inf).to_numpy(float) - begin if timed else start + moment
    outages = statistics.merge_overlaps(Outages(names.codes.to_numpy(), start, back))
    if not timed:
        outages = outages._replace(end=outages.start)
    returns = np.sort(outages.end)
    count, shares = len(outages.start), down_shares(outages._replace(end=returns), 0, span)
    mean_down = shares @ np.arange(len(shares))

    repair, curve = _repairs(fit, outages, returns, span, timed)
    clustering = _clustering(fit, outages.start, returns, repair, curve)
    _patterns(fit, outages, names.categories, nodes, span)

    healthy = max(nodes - mean_down, 1e-9) * span
    seen = f"{count:,} outages on {nodes:,} nodes in {fmt(span, 's')}"
    if not count:
        fit.warnings.insert(0, f"No faults: the rate is at most {fmt(high * per_1000)} per 1,000 node-days.")
        seen += ", so the shortest time that the log allows"
    else:
        trend, offenders = fit.figures["trend"].value, len(fit.figures["repeat_offenders"].value)
        seen += f"; second half over first {fmt(trend, digits=2)}; repeat offenders {offenders}"
    if gpus_per_node:
        # Bursts and bad weeks make a log worth fewer independent faults than it holds.
        inflation = clustering.burst_size + clustering.bad_spread**2 * count * min(2 * SPELL / span, 1)
        fewest, most = np.multiply(poisson_interval(count / inflation), inflation)
        exposure = healthy * gpus_per_node
        interval = (exposure / most, exposure / max(fewest, count / 100)) if count else None
        fit.values = {"failures.mtbf": Estimate(exposure / (count or high), seen, interval)} | fit.values

    observed = independent = model = least = greatest = np.nan
    if timed:
        mtbf, observed = healthy / count, down_p99(shares)
        independent = spare_nodes(nodes, mtbf, repair, Clustering(1, 0, SPELL, 1), 0.99)
        model = spare_nodes(nodes, mtbf, repair, clustering, 0.99)
        if simulate and repair > 0 and nodes / mtbf * (span + 5 * SPELL + repair) < SIMULATED:
            drawn = p99_of_logs(nodes, span, mtbf, repair, clustering)
            least, greatest = np.quantile(drawn, [0.025, 0.975], method="nearest").tolist()
        if swing := fit.values.get("failures.bad_spread"):
            found = f"{observed:,} nodes down at p99; this fit gives {model:,}, independent faults {independent:,}"
            fit.values["failures.bad_spread"] = swing._replace(why=f"{swing.why}; {found}")
    fit.figures |= {
        "down_p99_observed": Figure("nodes down at p99, in the log", observed),
        "down_p99_independent": Figure("the same if faults were independent", independent),
        "down_p99_model": Figure("the same in the fitted model", model),
        "down_p99_model_low": Figure("95% of its logs of this length show from", least),
        "down_p99_model_high": Figure("95% of its logs of this length show to", greatest),
    }
    return fit


def _repairs(
    fit: Fit, outages: Outages, returns: np.ndarray, span: float, timed: bool
) -> tuple[float, statistics.Curve]:
    """The mean repair and the survival curve."""
    done = np.isfinite(outages.end)
    lengths = np.where(done, outages.end, np.maximum(span, outages.start)) - outages.start
    curve = statistics.survival(lengths, done)
    median, p90 = (statistics.outlasted_by(curve, share) if timed else np.nan for share in (0.5, 0.1))
    mean = statistics.mean_repair(lengths, done, median, p90) if timed else np.nan
    fit.figures |= {
        "outages": Figure("outages, once overlaps on a node are merged", len(done)),
        "open_repairs": Figure("of which still open", int((~done).sum())),
        "repair_mean": Figure("mean repair", mean, "s"),
        "repair_median": Figure("median repair", median, "s"),
        "repair_p90": Figure("90th percentile of repairs", p90, "s"),
    }
    if mean > 0:
        ratio = np.clip(mean / median, 1, 100) if median > 0 else 1.0
        # A sample understates a heavy tail, so take the larger of its own variance and a lognormal's.
        variance = max(lengths.var() / mean**2, min(ratio**2 - 1, done.sum()), 1 / len(done))
        separate = 1 + np.count_nonzero(np.diff(returns[: done.sum()]))  # repairs that end together count as one
        width = np.exp(statistics.Z * np.sqrt(variance / separate))
        value, low, high = np.clip([mean, mean / width, mean * width], 1, LONGEST_REPAIR)
        why = f"repairs finished {done.sum():,}, open {(~done).sum():,}; median {fmt(median, 's')}"
        fit.values["failures.repair"] = Estimate(value, why, (low, high))
        if median > 0 and len(done) >= ENOUGH:
            interval = (max(ratio / width, 1), min(ratio * width, 100))
            fit.values["failures.repair_spread"] = Estimate(
                ratio, f"90% of repairs take under {fmt(p90, 's')}", interval
            )
    return mean, curve


def _clustering(
    fit: Fit, starts: np.ndarray, returns: np.ndarray, repair: float, curve: statistics.Curve
) -> Clustering:
    """Bursts from the starts, then the swing that explains the variance left in weekly counts or in nodes down.

    The larger swing is kept. Counts show it sooner; nodes down also show repairs that pile up together.
    """
    tail = fit.values.get("failures.repair_spread")
    clustering = Clustering(1.0, 0.0, SPELL, float(tail.value) if tail else 1.0)
    if len(starts) < ENOUGH or not np.ptp(starts):
        fit.remarks.append(f"Bursts and bad weeks were not fitted: that takes {ENOUGH} outages at different times.")
        return clustering
    size, *sizes = np.minimum(statistics.burst_size(starts), 100)
    weekly = starts + WEEK, (np.array([WEEK]), np.array([0.0]))
    views = [(*weekly, spell_memory(WEEK, clustering._replace(repair_spread=1)))]
    if repair > 0:
        views.append((returns, curve, spell_memory(repair, clustering)))
    squares = [
        np.divide(statistics.excess_variance(starts, ends, lasting, size, SPELL), memory)
        for ends, lasting, memory in views
    ]
    swing, *swings = np.minimum(np.sqrt(np.max(squares, axis=0)), 10)
    if np.ptp(starts) < 40 * WEEK:
        fit.remarks.append("A log of a few months can miss the bad weeks that decide how many spares are needed.")
    near = np.diff(starts) <= statistics.BURST_WINDOW
    close = np.mean(np.r_[near, False] | np.r_[False, near])
    fit.figures |= {
        "burst_share": Figure("outages within 10 min of another", close, "fraction"),
        "burst_size": Figure("burst size (1 if faults come singly)", size, "number"),
        "bad_spread": Figure("swing between good and bad weeks (0 if none)", swing, "number"),
    }
    fit.values |= {
        "failures.burst_size": Estimate(size, f"{close:.0%} of outages start within 10 min of another", tuple(sizes)),
        "failures.bad_spread": Estimate(swing, f"bad weeks {'stand' if swing else 'do not stand'} out", tuple(swings)),
        "failures.bad_length": Estimate(SPELL, "the length for which the swing was fitted"),
    }
    return clustering._replace(burst_size=size, bad_spread=swing)


def _patterns(fit: Fit, outages: Outages, names: pd.Index, nodes: int, span: float) -> None:
    """The trend, and nodes that fail more often than the worst of a uniform fleet would in 95% of logs."""
    count, late = len(outages.start), int((outages.start > span / 2).sum())
    per_node = pd.Series(np.bincount(outages.node, minlength=len(names)), names).nlargest(20)
    offenders = per_node[(per_node > 1) & (special.pdtrc(per_node - 1, count / nodes) < 0.05 / nodes)]
    again = statistics.failed_again(outages.node.astype(np.int32), outages.start, outages.end, DAY)
    fit.figures |= {
        "trend": Figure("outages in the second half over the first", late / (count - late or np.nan), "number"),
        "refail_share": Figure("nodes down again within a day of a repair", again / (count or np.nan), "fraction"),
        "repeat_offenders": Figure("outages of repeat offenders", {str(n): int(k) for n, k in offenders.items()}),
    }
    quiet = 1 - outages.start.max(initial=0) / span
    if quiet > 0.1 and quiet * count > 30:
        fit.warnings.append(
            f"No fault starts in the last {quiet:.0%} of the time observed, which lowers the rate. "
            "If faults were not being logged then, give the true length with --span."
        )
