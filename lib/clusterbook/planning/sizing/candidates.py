"""The scenario as one job on each platform to choose from, and what has to be said about moving it there."""

from typing import Any, NamedTuple

import numpy as np

from clusterbook.errors import InputError
from clusterbook.scenario import Scenario

WIDELY_SOLD = ("h100", "h200", "b200", "gb200", "gb300")
MOST_CANDIDATES = 20
# These say how far a logged run has come, or, like its speed, have a doubt of their own.
OF_THE_LOG = ("job.elapsed", "job.stopped_so_far", "job.tokens_done", "job.logs", "job.logged_on", "job.logged_speed")
ONE_NEW_JOB = {"job.mix": [], "site.jobs": 1, "site.other_platforms": [], "site.gpus": "auto"}


class Candidate(NamedTuple):
    platform: str
    scenario: Scenario  # with `values` laid over it
    values: dict[str, Any]
    notes: list[str]


def candidates(s: Scenario) -> list[Candidate]:
    """One for each of `hardware.candidates`, in that order."""
    names = list(dict.fromkeys(s["hardware.candidates"] or (s["hardware.platform"], *WIDELY_SOLD)))
    s.require(len(names) <= MOST_CANDIDATES, "hardware.candidates", f"names over {MOST_CANDIDATES}. Name fewer.")
    return [_candidate(s, name) for name in names]


def set_aside(s: Scenario) -> dict[str, Any]:
    """The values that turn the scenario's site into one job, on one platform, that is yet to be bought."""
    alone = s.with_values(ONE_NEW_JOB)
    return {key: value for key, value in ONE_NEW_JOB.items() if _differs(s[key], alone[key])}


def _candidate(s: Scenario, name: str) -> Candidate:
    place = s.entry("hardware.candidates").place
    is_own = name == s["hardware.platform"]
    values: dict[str, Any]
    if is_own and not _is_as_catalogued(s):
        values, moved = {}, s  # to name the platform again would undo the user's changes to it
    else:
        values = {"hardware.platform": name}
        moved = s.with_values(values, place)
    values |= set_aside(s) | {"spares.slice": _slice(s, moved)}
    on_platform = s.with_values(values, place)
    notes = _slice_notes(s, on_platform)
    if not is_own:
        notes += _carried(s, on_platform) + _replaced(s, on_platform) + _made_for_servers(s, on_platform)
    return Candidate(moved["hardware.platform"], on_platform, values, notes)


def _is_as_catalogued(s: Scenario) -> bool:
    try:
        again = s.with_values({"hardware.platform": s["hardware.platform"]})
    except InputError:  # the user's own platform
        return False
    brought = [key for key, entry in again.entries.items() if entry.chosen_by == "hardware.platform"]
    return not any(
        _differs(s.entry(key).value, again.entry(key).value) or s.entry(key).range != again.entry(key).range
        for key in brought
    )


def _differs(one: Any, other: Any) -> bool:
    return one != other and not (isinstance(one, float) and np.isnan(one) and np.isnan(other))


def _slice(s: Scenario, moved: Scenario) -> int:
    """The scenario's slice, if it was chosen for a domain of this size. Otherwise the largest power of two."""
    domain = int(moved["hardware.domain_gpus"])
    was_chosen = "spares.slice" in s.stated or not s.is_auto("spares.slice")
    if was_chosen and domain == s["hardware.domain_gpus"]:
        return int(s.unless_auto("spares.slice", domain))
    return domain if domain == moved["hardware.tray_gpus"] else 2 ** int(np.log2(domain))


def _slice_notes(s: Scenario, moved: Scenario) -> list[str]:
    if "spares.slice" not in s.stated or moved["hardware.domain_gpus"] == s["hardware.domain_gpus"]:
        return []
    return [f"spares.slice was stated for a domain of another size, so {moved['spares.slice']} takes its place."]


def _carried(s: Scenario, moved: Scenario) -> list[str]:
    """Name the user's fitted values that are only assumptions on this platform."""
    fitted = [key for key in s.stated if s.entry(key).origin == "fitted"]
    carried = [key for key in fitted if moved.entry(key).origin != "fitted" and not moved.entry(key).chosen_by]
    carried = [key for key in carried if key not in OF_THE_LOG]
    if not carried:
        return []
    return [f"Fitted for {s['hardware.platform']}, and carried over as an assumption: {', '.join(carried)}."]


def _replaced(s: Scenario, moved: Scenario) -> list[str]:
    """Name the scenario's own figures for its platform, in whose place the catalogue's stand here."""
    own = [key for key, entry in s.entries.items() if not entry.chosen_by and entry.place != "default"]
    replaced = [key for key in own if moved.entry(key).chosen_by == "hardware.platform"]
    if not replaced:
        return []
    note = f"Stated for {s['hardware.platform']}, and replaced by the catalogue's figure: {', '.join(replaced)}."
    if {"cost.gpu", "cost.rent"} & set(replaced):
        note += " Prices for several platforms go in cost.quotes."
    return [note]


def _made_for_servers(s: Scenario, moved: Scenario) -> list[str]:
    """Say so if a scenario of single servers flatters a platform whose domains are whole racks."""
    is_server, becomes_server = (each["hardware.domain_gpus"] == each["hardware.tray_gpus"] for each in (s, moved))
    if not is_server or becomes_server or np.isfinite(s["failures.domain_mtbf"]):
        return []
    return [
        "The scenario is one of single servers, so no rack fails whole, and cooling and host load are a server hall's. "
        "gb300-cluster has figures for failures.domain_mtbf, site.cooling and power.host_load."
    ]
