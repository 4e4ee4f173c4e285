"""The share of wall time that is kept as training progress, and where the rest goes, in closed form."""

from clusterbook.cluster.goodput import SHARED, site_goodput
from clusterbook.cluster.jobs import doubt_room
from clusterbook.cluster.results import Answer, Result
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = SHARED | {
    "recovery": Result("s", "time from a rollback for a lost tray until training resumes, if nothing else fails"),
    "durable_period": Result("s", "running time between durable checkpoints, longer than wanted if the drain lags"),
    "delta_saving": Result(
        "fraction", "share of the bytes written to durable storage that deltas save", evidence="assumed"
    ),
}


@derived
def answer(s: Scenario) -> Answer:
    doubt_room(s)
    return site_goodput(s)
