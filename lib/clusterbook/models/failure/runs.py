"""Many runs of the simulator: what they take, and how well they fix a mean."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from scipy import special

from clusterbook.models.failure.recovery import RecoveryPlan
from clusterbook.models.failure.simulator import RUN, Pool, simulate
from clusterbook.record import formula


@formula
def repeated(plan: RecoveryPlan, pool: Pool, duration: float, count: int, seed: int) -> np.ndarray:
    """So many runs of one job, each a RUN record. Run i draws from the seeds (seed, i), whatever the threads."""
    runs = np.zeros(count, RUN)

    def run_one(i: int) -> None:
        simulate(plan, pool, duration, runs[i], np.random.default_rng([seed, i]), False)

    # Compiled code never sees Ctrl-C, so it runs on other threads and this one tells it to stop.
    # An empty run first does any compiling here, where Ctrl-C reaches it.
    simulate(plan, pool._replace(least=0), 0.0, runs.copy()[0], np.random.default_rng(0), False)
    threads = ThreadPoolExecutor(min(numba.config.NUMBA_NUM_THREADS, 8))  # type: ignore[attr-defined]
    try:
        for future in [threads.submit(run_one, i) for i in range(count)]:
            future.result()
    finally:
        runs["cancelled"] = 1
        threads.shutdown(cancel_futures=True)
    return runs


@formula
def most_events(plan: RecoveryPlan, pool: Pool, duration: float) -> float:
    """A generous count for one run: every fault, the parts that it takes and their return, and what is scheduled."""
    parts = (0, pool.clustering.burst_size, 1, pool.domains / pool.buildings) if pool.least else (0, 0, 0, 0)
    faults = np.dot(pool.fault_rates, duration + np.multiply(parts, duration + np.array(pool.repairs)))
    scheduled = 2 / plan.maintenance_interval + 2 / plan.divergence_interval + 1 / pool.clustering.bad_length
    return faults + duration * scheduled


@formula
def mean_interval(sample: np.ndarray) -> np.ndarray:
    """Student's 95% interval of the mean, mean -+ t s / sqrt(n), for any n of one or more.

    t is bent by Hall's cubic (Hall 1992) for the skew that rare, long outages give.
    """
    n, mean = len(sample), sample.mean()
    if n == 1 or np.ptp(sample) == 0:
        return mean + np.array([-1, 1]) * (n == 1)
    t = special.stdtrit(n - 1, 0.975) * np.array([1, -1])
    skew = np.mean(((sample - mean) / sample.std()) ** 3)
    bend = skew * np.sqrt(n - 1) / (6 * max(n - 2, 1))
    if abs(bend) > 1e-6:
        t = (np.cbrt(1 + 6 * bend * (t - bend)) - 1) / (2 * bend)
    return mean - t * sample.std(ddof=1) / np.sqrt(n)
