"""The disks, regional flash and metadata behind the jobs: nodes, power, durability and wear."""

from clusterbook.cluster.dataset import dataset
from clusterbook.cluster.disks import stored
from clusterbook.cluster.jobs import total_over_jobs
from clusterbook.cluster.reads import readers, step_time
from clusterbook.cluster.results import Answer, Result
from clusterbook.models.storage.media import annual_loss, flash_life, raw_per_byte
from clusterbook.models.storage.metadata import metadata_shards
from clusterbook.scenario import Scenario
from clusterbook.scenario.recording import derived

RESULTS = {
    "raw_per_byte": Result("number", "bytes on disk for each byte of data"),
    "disks_for_capacity": Result("count", "disks that hold the dataset"),
    "disks_for_seeks": Result("count", "disks that serve the reads which miss every cache"),
    "capacity_bandwidth": Result("B/s", "what the disks that hold the dataset can deliver"),
    "disk_nodes": Result(
        "count", "head nodes for the larger number of disks, and at least one for each shard", better="lower"
    ),
    "disk_power": Result("W", "power of those nodes, with no more disks than are needed if they are not full"),
    "annual_loss": Result("fraction", "chance that a given stripe is lost in a year"),
    "flash_nodes": Result("count", "regional flash nodes, by capacity or by bandwidth", better="lower"),
    "checkpoint_nodes": Result("count", "flash nodes for checkpoints, by those kept or by the bandwidth relied on"),
    "flash_power": Result("W", "power of both kinds of flash node"),
    "flash_life": Result("s", "time until misses wear the regional flash out", better="higher", evidence="assumed"),
    "metadata_shards": Result("count", "shards of flat metadata, by objects or by lookups"),
}


@derived
def answer(s: Scenario) -> Answer:
    needed = stored(s)
    data, parity = s["storage.data_shards"], s["storage.parity_shards"]
    flash_writes = needed.disk_reads if s["storage.policy"] == "lru" else 0
    objects = dataset(s) / s["storage.object_size"]
    lookups = (1 - s["storage.plan_hit_rate"]) * total_over_jobs(s, lambda job: readers(job) / step_time(job))
    return {
        "raw_per_byte": raw_per_byte(data, parity),
        "disks_for_capacity": needed.disks_for_capacity,
        "disks_for_seeks": needed.disks_for_seeks,
        "capacity_bandwidth": needed.disks_for_capacity * needed.disk_throughput,
        "disk_nodes": needed.disk_nodes,
        "disk_power": needed.disk_power,
        "annual_loss": annual_loss(data, parity, s["storage.disk_failures"], s["storage.rebuild_time"]),
        "flash_nodes": needed.flash_nodes,
        "checkpoint_nodes": needed.checkpoint_nodes,
        "flash_power": needed.flash_power,
        "flash_life": flash_life(s["storage.regional_flash"], flash_writes, s["storage.flash_endurance"]),
        "metadata_shards": metadata_shards(objects, lookups, s["storage.shard_objects"], s["storage.shard_rate"]),
    }
