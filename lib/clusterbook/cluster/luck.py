"""How far faults may move the end of one run, at given inputs. Everything here broadcasts."""

import numpy as np

from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.recovery import interruption_rates
from clusterbook.models.failure.forecast import swing_after_watching
from clusterbook.models.failure.luck import Luck, Stops, luck_of_run
from clusterbook.models.failure.recovery import TRAY
from clusterbook.models.quantities import TINY, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

AFTER_A_FAULT = ("lost_redone", "lost_detection", "lost_restart", "lost_load", "lost_stall", "lost_degraded")


@derived
def run_luck(s: Scenario, mean: Seconds, watched: Seconds = 0.0) -> Luck:
    """The spread of a run whose wall time is `mean` on average.

    If the fault rate is that of the time `watched` just before, good and bad weeks swing about that rate. Several jobs
    are taken to have the luck of the largest, which overstates the spread.
    """
    shares, spread = site_goodput(s), s["failures.bad_spread"]
    if 0 < watched < np.inf:
        spread = spread * swing_after_watching(watched, np.clip(mean, 1, 1e12), s["failures.bad_length"])
    rates = interruption_rates(largest_job(s))
    rate = sum(rates) + TINY
    faults = sum(shares[name] for name in AFTER_A_FAULT)
    waiting = Stops(shares["lost_waiting"], s["failures.repair"])
    unattended = Stops(shares["lost_unattended"], s["recovery.manual_wait"])
    diverged = Stops(shares["lost_divergence"], s["recovery.divergence_loss"])

    # A bad spell multiplies tray faults, and nearly all waiting for hardware falls in such spells.
    swing = spread * (rates[TRAY] / rate * (faults + unattended.share) + waiting.share)
    return luck_of_run(mean, faults, rate, [waiting, unattended, diverged], swing, s["failures.bad_length"])
