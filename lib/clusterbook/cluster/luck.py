"""How far faults may move the end of one run, at given inputs. Everything here broadcasts."""

from clusterbook.cluster.goodput import site_goodput
from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.recovery import interruption_rates
from clusterbook.cluster.results import Answer
from clusterbook.models.failure.luck import Luck, Stops, luck_of_run
from clusterbook.models.failure.recovery import TRAY
from clusterbook.models.quantities import TINY, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

AFTER_A_FAULT = ("lost_redone", "lost_detection", "lost_restart", "lost_load", "lost_stall", "lost_degraded")


@derived
def run_luck(s: Scenario, mean: Seconds, shares: Answer | None = None) -> Luck:
    """The spread of a run whose wall time is `mean` on average. Pass `site_goodput(s)` if it is at hand.

    Several jobs are taken to have the luck of the largest, which overstates the spread.
    """
    shares = shares or site_goodput(s)
    rates = interruption_rates(largest_job(s))
    rate = sum(rates) + TINY
    faults = sum(shares[name] for name in AFTER_A_FAULT)
    waiting = Stops(shares["lost_waiting"], s["failures.repair"])
    unattended = Stops(shares["lost_unattended"], s["recovery.manual_wait"])
    diverged = Stops(shares["lost_divergence"], s["recovery.divergence_loss"])

    # A bad spell multiplies tray faults, and nearly all waiting for hardware falls in such spells.
    swing = s["failures.bad_spread"] * (rates[TRAY] / rate * (faults + unattended.share) + waiting.share)
    return luck_of_run(mean, faults, rate, [waiting, unattended, diverged], swing, s["failures.bad_length"])
