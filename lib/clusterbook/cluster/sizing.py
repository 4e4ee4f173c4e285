"""What the job occupies and how often that hardware fails, for every question that needs to know."""

import numpy as np

from clusterbook.errors import suggest
from clusterbook.models.failure.fleet import WeakTrays
from clusterbook.models.failure.spares import domains_for_job, with_reserve
from clusterbook.models.quantities import Count, Seconds
from clusterbook.scenario import Scenario
from clusterbook.scenario.layers import named_files
from clusterbook.scenario.recording import derived, once


@once
def slice_gpus(s: Scenario) -> Count:
    """Active GPUs in each domain."""
    domain = s["hardware.domain_gpus"]
    active = s.unless_auto("spares.slice", domain)
    problem = f"is more than the {np.min(domain):,.0f} GPUs of one {s['hardware.platform']} domain"
    s.require(active <= domain, "spares.slice", f"{np.max(active):,.0f} {problem}. Lower it, or set it to auto.")
    return active


@derived
def needed_domains(s: Scenario) -> Count:
    return domains_for_job(s["job.gpus"], slice_gpus(s))


@derived
def domains(s: Scenario) -> Count:
    """Domains installed for the job, the reserve included."""
    return with_reserve(needed_domains(s), s["spares.reserve"])


@derived
def hardware_mtbf(s: Scenario) -> Seconds:
    """GPU time between faults that take a tray out of service."""
    return s.unless_auto("failures.mtbf", lambda: s["failures.mtbi"] / s["failures.hardware_share"])


@derived
def weak_trays(s: Scenario) -> WeakTrays:
    return WeakTrays(
        share=s["failures.weak_share"],
        factor=s["failures.weak_factor"],
        rate=s["failures.weak_factor"] * s["hardware.tray_gpus"] / hardware_mtbf(s),
        burn_in=s["failures.burn_in"],
        stress=s["failures.burn_in_stress"],
        flagged=s["failures.weak_flagged"],
        strikes=s["failures.retire_after"],
        life=s["failures.service_life"],
    )


@derived
def tray_gpus(s: Scenario) -> Count:
    tray = s["hardware.tray_gpus"]
    s.require(tray <= s["hardware.domain_gpus"], "hardware.tray_gpus", "is more than a domain holds. Lower it.")
    return tray


@derived
def building_domains(s: Scenario) -> Count:
    """Whole domains that a full building holds."""
    return np.maximum(s["site.building_gpus"] // s["hardware.domain_gpus"], 1)


@derived
def buildings(s: Scenario, domains: Count) -> Count:
    """Buildings that it takes to hold so many domains."""
    return np.ceil(domains / building_domains(s))


@derived
def on_platform(s: Scenario, key: str, name: str) -> Scenario:
    """The same scenario on a platform of the catalogue that `key` names."""
    known = named_files("catalog/platforms")
    s.require(name in known, key, f"{name[:60]!r} is not in the catalogue. {suggest(name, known)}")
    return s.with_values({"hardware.platform": name})
