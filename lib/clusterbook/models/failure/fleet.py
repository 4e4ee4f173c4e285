"""Keeping a fleet fit: weeding out weak trays, masking faults, and upgrading hosts."""

from typing import NamedTuple

import numpy as np
from scipy import special

from clusterbook.models.quantities import Count, Fraction, Number, PerSecond, Seconds
from clusterbook.record import formula


class WeakTrays(NamedTuple):
    """The few new trays that fail far more often than the rest, and what is done about them."""

    share: Fraction  # of all new trays
    factor: Number  # a weak tray's fault rate over a sound one's
    rate: PerSecond  # of one weak tray in service
    burn_in: Seconds
    stress: Number  # its fault rate under burn-in over that in service
    flagged: Fraction  # of those that pass burn-in, pulled by telemetry before they fail
    strikes: Count  # faults after which one is retired
    life: Seconds


@formula
def passes_burn_in(fault_rate: PerSecond, stress: Number, burn_in: Seconds) -> Fraction:
    """Chance that a weak tray shows no fault under burn-in: e^(-a r t), for stress a, rate r and length t."""
    return np.exp(-fault_rate * stress * burn_in)


@formula
def reaches_a_job(weak: WeakTrays) -> Fraction:
    """Chance that a weak tray gets past burn-in and telemetry: (1 - f) e^(-a r t), with a share f flagged."""
    return passes_burn_in(weak.rate, weak.stress, weak.burn_in) * (1 - weak.flagged)


@formula
def faults_until_retired(expected: Number, strikes: Count) -> Number:
    """Mean of min(N, strikes), where N is the Poisson count of faults that a tray would have if it were kept."""
    strikes = np.minimum(strikes, 1e15)
    kept = np.where(strikes > 1, special.gammaincc(np.maximum(strikes - 1, 1), expected), 0)
    return expected * kept + strikes * special.gammainc(strikes, expected)


@formula
def faults_of_weak_tray(weak: WeakTrays) -> Number:
    """Faults in service, over its life, of the average weak tray delivered. Its replacement is taken to be sound.

    It is P(reaches a job) x E[min(N, strikes)], for a Poisson count N of mean rate x life.
    """
    return reaches_a_job(weak) * faults_until_retired(weak.rate * weak.life, weak.strikes)


@formula
def masked_faults(cause_share: Fraction, masked: Fraction) -> Number:
    """Faults hidden for each interruption that remains: c m / (1 - m).

    The cause makes a share c of those interruptions, and a share m < 1 of its faults is masked.
    """
    return cause_share * masked / (1 - masked)


@formula
def unmasked_mtbi(mtbi: Seconds, hidden: list[Number]) -> Seconds:
    """Time between interruptions if no fault were masked: mtbi / (1 + the `masked_faults` of each cause)."""
    return mtbi / sum(hidden, start=1)


@formula
def share_bypassed(rate: PerSecond, repair: Seconds) -> Fraction:
    """Share of time with a link bypassed, 1 - e^(-rate * repair), if masked faults come at random and await repair."""
    return -np.expm1(-rate * repair)


@formula
def rollout_time(wave_share: Fraction, wave_time: Seconds) -> Seconds:
    """Time for firmware to reach a fleet in whole waves, one after another: ceil(1 / share) waves."""
    return np.ceil(1 / wave_share - 1e-9) * wave_time


@formula
def hosts_left_behind(hosts: Count, stragglers: Fraction) -> Count:
    """The slowest hosts that a pod does not wait for: that share of them, rounded down, and never all."""
    return np.minimum(np.floor(hosts * stragglers + 1e-9), hosts - 1)


@formula
def pod_score(hosts: Count, left_behind: Count, quantile: Fraction = 0.9) -> Number:
    """A quantile of the slowest host that a pod waits for, as a normal score. Its rank among uniforms is a beta.

    With k of n hosts left behind it is Phi^-1(B^-1(quantile; n - k, k + 1)), for independent hosts and k < n.
    """
    return special.ndtri(special.betaincinv(hosts - left_behind, left_behind + 1, quantile))


@formula
def spread_of_hosts(median: Seconds, p90_of_all: Seconds, hosts: Count) -> Number:
    """The lognormal sigma at which a pod that waits for all its hosts takes `p90_of_all`: ln(p90 / median) / score."""
    return np.log(p90_of_all / median) / pod_score(hosts, 0)


@formula
def pod_upgrade(median: Seconds, sigma: Number, hosts: Count, left_behind: Count) -> Seconds:
    """The p90 time of a pod that leaves its slowest hosts behind: median x exp(sigma x `pod_score`).

    Host times are independent and lognormal about `median`.
    """
    return median * np.exp(sigma * pod_score(hosts, left_behind))
