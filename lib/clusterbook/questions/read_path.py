"""Time to find an object in a file system, the legacy object store and the flat one."""

from clusterbook.cluster.results import Answer, Result
from clusterbook.models.storage.latency import lognormal_mean, under_load
from clusterbook.models.storage.metadata import flat_lookup, legacy_lookups, path_walk
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "file_system_lookup": Result("s", "mean time to walk a path"),
    "legacy_lookup": Result("s", "mean time of the legacy store's chained lookups", evidence="assumed"),
    "legacy_proxy": Result("s", "mean time that its proxy adds"),
    "flat_lookup": Result("s", "mean time to get a read plan", better="lower", evidence="assumed"),
}


@derived
def answer(s: Scenario) -> Answer:
    mean_over_median = under_load(lognormal_mean(1, s["storage.lookup_spread"]), s["storage.load"])
    lookup = mean_over_median * s["storage.lookup_latency"]
    plan = mean_over_median * s["storage.plan_latency"]
    return {
        "file_system_lookup": path_walk(lookup, s["storage.path_depth"]),
        "legacy_lookup": legacy_lookups(lookup, s["storage.remote_lookups"], s["storage.region_round_trip"]),
        "legacy_proxy": mean_over_median * s["storage.proxy_latency"],
        "flat_lookup": flat_lookup(lookup, plan, s["storage.plan_hit_rate"]),
    }
