"""How much faster the job trains than on a baseline platform, and what the network's bandwidth costs it."""

import numpy as np

from clusterbook.cluster.jobs import largest_job
from clusterbook.cluster.results import Answer, Result
from clusterbook.cluster.step import training_step
from clusterbook.questions.generations import baseline
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

AMPLE = 1e18  # B/s
RESULTS = {
    "gain": Result("fraction", "gain in tokens a second over the baseline platform", evidence="measured"),
    "network_cost": Result("fraction", "share of the step that unlimited network bandwidth would save"),
}


@derived
def answer(s: Scenario) -> Answer:
    s = largest_job(s)
    old = baseline(s).quietly()
    old = old.with_si({"spares.slice": np.minimum(s["spares.slice"], old["hardware.domain_gpus"])})
    now = training_step(s)["tokens_per_second"]
    before = training_step(old)["tokens_per_second"]
    unlimited = training_step(s.quietly().with_si({"hardware.network_bandwidth": AMPLE}))["tokens_per_second"]
    return {"gain": now / before - 1, "network_cost": 1 - now / unlimited}
