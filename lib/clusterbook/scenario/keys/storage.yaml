# The dataset, the tiers that hold it, and the path of a read.

storage.dataset:
  label: dataset size
  help: Size of the job's dataset. auto is the size whose full copy takes storage.ingest_before, in the scenario that states that wait.
  unit: B
  above: 0 B
  words: [auto]
  default: {value: 500 TB, range: [50 TB, 5 PB], origin: assumed, why: from tokenised text to images and video}

storage.ingest_before:
  label: wait for a full copy
  help: An observed wait for a whole snapshot to be copied. Used only while storage.dataset or storage.ingest_queue is auto. To work those back on another link, state this again beside it.
  unit: s
  observed: true
  works_back: [storage.dataset, storage.ingest_queue]
  above: 0 s
  default: {value: 24 h, range: [2 h, 100 h], origin: assumed, why: copies between regions take hours to days}

storage.object_size:
  label: object size
  help: Mean size of one object, and the size of each request in a trace that gives none.
  unit: B
  min: 1 B
  default: {value: 100 MB, range: [10 MB, 1 GB], origin: assumed, source: TEC, why: files in one Tectonic cluster average 117 MB}

storage.copy_bandwidth:
  label: bandwidth between regions
  help: What the link to the dataset's disks gives this scenario's jobs. Several jobs share it by their GPUs.
  unit: B/s
  above: 0 B/s
  default: {value: 10 GB/s, range: [1 GB/s, 100 GB/s], origin: assumed, why: from a small share of a link to one whole 800 Gb/s link}

storage.ingest_disk_bandwidth:
  label: throughput of the source disks
  help: What the disks that hold the dataset can deliver to this scenario's jobs. Several jobs share it by their GPUs.
  unit: B/s
  above: 0 B/s
  words: [unlimited]
  default: {value: 50 GB/s, range: [5 GB/s, 500 GB/s], origin: assumed, why: 100 to 10000 disks at 50 MB/s each}

storage.ingest_copy_metadata:
  label: metadata time per copied object
  help: Time to look up and register one object in a full copy.
  unit: s
  default: {value: 300 ms, range: [100 ms, 900 ms], origin: assumed, source: STOR, why: chained lookups are said to take hundreds of ms}

storage.ingest_list_metadata:
  label: metadata time per listed object
  help: Time to look up one object when a job lists its dataset without copying it.
  unit: s
  default: {value: 5 ms, range: [1 ms, 20 ms], origin: assumed, source: STOR, why: a cached lookup is said to take 1 to 2 ms and a first one is not cached}

storage.ingest_streams:
  label: number of parallel lookups
  help: Metadata requests that one job has in flight.
  unit: count
  min: 1
  default: {value: 64, range: [8, 1000], origin: assumed, why: from one client's threads to a small fleet of copiers}

storage.ingest_setup:
  label: time to set up a transfer
  help: Fixed time to schedule a transfer and reserve space, with either mechanism.
  unit: s
  default: {value: 2 min, range: [30 s, 10 min], origin: assumed, why: the usual delay of a batch scheduler}

storage.ingest_staged:
  label: share staged before the start
  help: Share of the dataset that must be in the region before a job starts, if that is more than its lead window. 100% is a full copy.
  unit: fraction
  default: {value: 0%, origin: assumed, why: the job starts on its lead window}

storage.ingest_queue:
  label: number of jobs ahead on the link
  help: Other jobs, each like this one, whose transfers go first when it is submitted. It may be a mean. auto is the number that makes a full copy take storage.ingest_before.
  unit: number
  words: [auto]
  default: {value: 0, origin: assumed, why: the link is free}

storage.consumption:
  label: job's read rate
  help: Rate at which each job reads new data while it is not stalled. With auto, its tokens a second times job.bytes_per_token.
  unit: B/s
  above: 0 B/s
  words: [auto]
  default: {value: auto, origin: assumed, why: a job reads what it trains on}

storage.lead_window:
  label: lead window
  help: Training time whose data must be in regional flash before the job starts. The first pass then fetches that far ahead.
  unit: s
  default: {value: 5 min, range: [2 min, 15 min], origin: assumed, source: STOR, why: prefetch is said to run a few minutes ahead}

storage.readers:
  label: number of readers
  help: Reads that a step waits for, one from each reader. With auto, one for each active GPU; in tiers and ingestion, no more than the objects that a step opens.
  unit: count
  min: 1
  words: [auto]
  default: {value: auto, origin: assumed, why: every GPU runs a data loader}

storage.latency_median:
  label: median read latency
  help: Median time of one read from a storage node, before storage.load stretches it.
  unit: s
  above: 0 s
  default: {value: 5 ms, range: [1 ms, 10 ms], origin: assumed, why: some megabytes from flash over the network}

storage.latency_p99:
  label: p99 read latency
  help: The time that one read in a hundred exceeds. With the median it fixes a lognormal distribution.
  unit: s
  above: 0 s
  default: {value: 50 ms, range: [20 ms, 200 ms], origin: assumed, why: shared storage has a tail of several to tens of medians}

storage.slow_share:
  label: share of reads held up
  help: Reads from storage that are held up far beyond the usual spread, as by a busy or failing server. The median and p99 are those of the rest.
  unit: fraction
  default: {value: 0%, range: [0%, 0.03%], origin: measured, source: MLPERFSTORAGE, why: "none on HPE's system, and 0.03% on WEKA's"}

storage.slow_time:
  label: length of a hold-up
  help: Mean time that a read takes when it is held up.
  unit: s
  above: 0 s
  default: {value: 1.46 s, range: [0.1 s, 3 s], origin: fitted, source: MLPERFSTORAGE, why: "waits of over 0.1 s in two of WEKA's five runs; those of over 1 s average 3 s"}

storage.epoch_start:
  label: wait at the start of an epoch
  help: In the epochs workload, how long the first step of each pass waits for the data loaders to start again and fill.
  unit: s
  default: {value: 10 s, range: [2.6 s, 43 s], origin: measured, source: MLPERFSTORAGE, why: "the range is from HPE's system to WEKA's, and the value its geometric middle"}

storage.load:
  label: load on storage
  help: How busy storage servers are before hedges. Latency grows as 1 / (1 - load). Leave it at 0 if your latencies were measured under load.
  unit: fraction
  below: 100%
  default: {value: 0%, origin: assumed, why: latencies are taken as measured in service}

storage.hedge_after:
  label: hedging delay
  help: How long a client waits before it sends the same read to a second server.
  unit: s
  words: [never]
  default: {value: never, origin: assumed, why: ordinary storage clients do not hedge}

storage.prefetch_window:
  label: prefetch window
  help: How long before its step a read is sent. With auto, one step.
  unit: s
  words: [auto]
  default: {value: auto, origin: assumed, why: the next batch is fetched during each step}

storage.step_time:
  label: step time
  help: Length of a training step that waits for no data. With auto, what the step question gives.
  unit: s
  above: 0 s
  words: [auto]
  default: {value: auto, origin: assumed, why: it is the same job}

storage.steps_stalled_target:
  label: target for stalled steps
  help: The share of steps that may stall, for which the prefetch window is sized.
  unit: fraction
  above: 0%
  below: 100%
  default: {value: 0.1%, origin: assumed, why: a planning target}

storage.lookup_latency:
  label: metadata lookup time
  help: Median time of one lookup in a metadata store in the same region.
  unit: s
  above: 0 s
  default: {value: 3 ms, range: [1 ms, 10 ms], origin: assumed, why: a replicated key-value store on flash}

storage.lookup_spread:
  label: spread of lookup times
  help: The p99 over the median, for a metadata lookup, the read-plan cache and the proxy.
  unit: number
  min: 1
  max: 1000
  default: {value: 5, range: [3, 10], origin: assumed, why: small requests have a shorter tail than reads of data}

storage.path_depth:
  label: path depth
  help: Lookups that a hierarchical file system makes to open a file, one for each part of its path.
  unit: count
  min: 1
  max: 32
  default: {value: 5, range: [3, 8], origin: assumed, why: "project, dataset, version, split and file"}

storage.remote_lookups:
  label: number of remote lookups
  help: How many of the legacy object store's three lookups go to another region.
  unit: count
  max: 3
  default: {value: 2, range: [1, 3], origin: assumed, why: only that some do is published}

storage.region_round_trip:
  label: round trip between regions
  help: Time that a lookup in another region adds.
  unit: s
  default: {value: 50 ms, range: [15 ms, 100 ms], origin: assumed, why: from neighbouring states to across an ocean}

storage.proxy_latency:
  label: proxy latency
  help: Median time that the legacy object store's proxy adds to a read.
  unit: s
  above: 0 s
  default: {value: 3 ms, range: [1 ms, 10 ms], origin: assumed, why: a second copy of the data over the network}

storage.plan_latency:
  label: read-plan cache latency
  help: Median time to ask the read-plan cache where an object's chunks are.
  unit: s
  above: 0 s
  default: {value: 0.5 ms, range: [0.2 ms, 1 ms], origin: assumed, why: one round trip to a cache in the same site}

storage.plan_hit_rate:
  label: read-plan hit rate
  help: Share of read plans that are found in the cache. The others take one metadata lookup as well.
  unit: fraction
  default: {value: 90%, range: [50%, 99%], origin: assumed, why: "unpublished, but a prefetch warms the cache"}

storage.bandwidth:
  label: storage bandwidth
  help: What the storage in the job's region is rated to take or give in all, for checkpoints and start-up. Several jobs share it by their GPUs.
  unit: B/s
  above: 0 B/s
  default: {value: 2 TB/s, range: [0.5 TB/s, 7 TB/s], origin: measured, source: L3, why: "sustained in Llama 3's cluster, whose peak is the top of the range"}

storage.host_bandwidth:
  label: host's storage bandwidth
  help: What one host can move to or from storage and its peers. A host is one tray.
  unit: B/s
  above: 0 B/s
  default: {value: 100 Gb/s, range: [50 Gb/s, 400 Gb/s], origin: assumed, why: one front-end network port}

storage.save_efficiency:
  label: efficiency of a save
  help: Share of the rated bandwidth, of the storage or of the hosts' links, that writing a checkpoint achieves from start to end. Make it 100% if you measured the bandwidths with a checkpoint.
  unit: fraction
  above: 0%
  default: {value: 59%, range: [50%, 70%], origin: fitted, source: MLPERFCHECKPOINT, why: "saves on 1 and 8 hosts at Argonne; those on 64 and 128 reach 56% and 65%"}

storage.load_efficiency:
  label: efficiency of a load
  help: The same for loading a checkpoint or hot data.
  unit: fraction
  above: 0%
  default: {value: 47%, range: [40%, 55%], origin: fitted, source: MLPERFCHECKPOINT, why: "loads on 1 and 8 hosts at Argonne; those on 64 and 128 reach 43% and 47%"}

storage.request_size:
  label: request size
  help: Bytes in one request to a storage node or a disk.
  unit: B
  above: 0 B
  default: {value: 8 MiB, range: [128 KiB, 8 MiB], origin: measured, source: SHIFT, why: "a Tectonic chunk; clients may read a small part of one"}

storage.concurrency:
  label: client concurrency
  help: Requests that each host keeps in flight. With auto, hosts adapt to just what keeps storage busy.
  unit: count
  min: 1
  words: [auto]
  default: {value: 32, range: [8, 128], origin: assumed, why: the size of a storage client's thread pool}

storage.timeout:
  label: request timeout
  help: How long a client waits before it gives a request up and sends it again.
  unit: s
  above: 0 s
  words: [never]
  default: {value: 30 s, range: [10 s, 60 s], origin: assumed, why: usual settings of storage clients}

storage.peer_sharing:
  label: peer sharing
  help: Whether hosts fetch from one another what one of them already holds.
  unit: flag
  default: {value: false, origin: assumed, why: ordinary clients read only from storage}

storage.copy_gpus:
  label: GPUs per copy of a checkpoint
  help: GPUs over which one copy of a checkpoint is spread when it is loaded. A larger job needs several copies.
  unit: count
  min: 1
  default: {value: 8192, range: [1024, 16384], origin: measured, source: FT, why: one data-parallel replica}

storage.hot_data:
  label: hot data
  help: What every host needs in full before it can start.
  unit: B
  default: {value: 20 GB, range: [5 GB, 50 GB], origin: assumed, why: "a container image, code and a tokenizer"}

storage.trace:
  label: trace
  help: A CSV file of reads in order, with a column `object` and optionally `size` in bytes. It replaces the synthetic workload.
  unit: path
  default: {value: "", origin: assumed, why: the workload is synthetic}

storage.workload:
  label: workload
  help: How the dataset is read. one_pass reads each object once; epochs shuffles afresh each pass; zipf draws objects by popularity; shared has several jobs follow one another through the data.
  unit: choice
  choices: [one_pass, epochs, zipf, shared]
  default: {value: epochs, origin: assumed, why: what a data loader does unless told otherwise}

storage.passes:
  label: number of reads of each object
  help: Epochs of the epochs workload, jobs of the shared one, and mean reads of an object in a replay of zipf.
  unit: count
  min: 1
  max: 1000
  default: {value: 4, range: [2, 16], origin: assumed, why: a few epochs or a few experiments on the same data}

storage.job_lag:
  label: lag between jobs
  help: In the shared workload, the mean share of the dataset by which one job trails the one before.
  unit: fraction
  above: 0%
  default: {value: 1%, range: [0.01%, 10%], origin: assumed, why: from jobs launched together to jobs days apart}

storage.zipf:
  label: Zipf exponent
  help: In the zipf workload, the object of rank r is read in proportion to 1 / r to this power.
  unit: number
  max: 5
  default: {value: 0.9, range: [0.6, 1.2], origin: assumed, why: from mild to strong skew}

storage.synthetic_objects:
  label: number of synthetic objects
  help: Equal objects into which a synthetic workload cuts the dataset.
  unit: count
  min: 10
  max: 10,000,000
  default: {value: 20000, origin: assumed, why: enough for hit rates good to a few tenths of a point}

storage.cache_size:
  label: cache size
  help: Capacity of the one cache that the cache question replays.
  unit: B
  default: {value: 100 TB, range: [10 TB, 1 PB], origin: assumed, why: from a rack's flash to a cluster's}

storage.warmup:
  label: warm-up
  help: Requests at the start of a replay that fill the cache but are not counted.
  unit: count
  default: {value: 0, origin: assumed, why: the whole trace counts}

storage.policy:
  label: cache policy
  help: What a full cache does. lru evicts what was read longest ago; pin keeps what came first and admits no more.
  unit: choice
  choices: [lru, pin]
  default: {value: lru, origin: assumed, why: the usual default}

storage.ttl:
  label: time to live
  help: How long an LRU cache keeps an object that is not read. Time passes as bytes are read at storage.consumption.
  unit: s
  above: 0 s
  words: [never]
  default: {value: never, origin: assumed, why: objects leave only to make room}

storage.promote_after:
  label: promotion threshold
  help: In a replay, the miss on which an object is copied into the cache or into a host's tier. 1 is the first.
  unit: count
  min: 1
  default: {value: 1, origin: assumed, why: a read leaves a copy in every faster tier}

storage.host_memory:
  label: cache memory per host
  help: Spare memory that each host gives to the cache.
  unit: B
  default: {value: 200 GB, range: [50 GB, 500 GB], origin: assumed, why: a tenth to a half of a host's memory}

storage.host_flash:
  label: cache flash per host
  help: Local flash that each host gives to the cache.
  unit: B
  default: {value: 4 TB, range: [1 TB, 16 TB], origin: assumed, why: part of one drive to several drives}

storage.regional_flash:
  label: regional flash
  help: Flash cache that the hosts of a region share.
  unit: B
  default: {value: 0 B, origin: assumed, why: an ordinary cluster has no such tier}

storage.host_latency:
  label: host cache latency
  help: Median time of a read from a host's memory or flash, or from a peer's.
  unit: s
  above: 0 s
  default: {value: 1 ms, range: [0.1 ms, 2 ms], origin: assumed, why: from a local read to some megabytes from a peer}

storage.host_flash_bandwidth:
  label: host flash bandwidth
  help: Read bandwidth of one host's flash.
  unit: B/s
  above: 0 B/s
  default: {value: 6 GB/s, range: [3 GB/s, 14 GB/s], origin: assumed, why: one NVMe drive of PCIe 3 to 5}

storage.disk_latency:
  label: disk tier latency
  help: Median time of a read that misses every cache.
  unit: s
  above: 0 s
  default: {value: 80 ms, range: [30 ms, 200 ms], origin: assumed, why: a seek and a transfer behind a queue and perhaps in another region}

storage.deep_prefetch:
  label: deep prefetch
  help: How long before it is read an object is fetched from disk into regional flash. 0 s turns this off.
  unit: s
  default: {value: 0 s, origin: assumed, why: ordinary caches fill only on a miss}

storage.time_stalled_target:
  label: target for time stalled
  help: The share of time that the job may wait for data, for which the tiers are sized.
  unit: fraction
  below: 100%
  default: {value: 1%, origin: assumed, why: a planning target}

storage.time_stalled_now:
  label: time stalled now
  help: The share of time that the job waits for data today, if you have measured it. With auto, what the tiers give.
  unit: fraction
  below: 100%
  words: [auto]
  default: {value: auto, origin: assumed, why: nothing was measured}

storage.flash_node_size:
  label: flash per node
  help: Capacity of one regional flash node.
  unit: B
  above: 0 B
  default: {value: 32 TB, range: [16 TB, 128 TB], origin: measured, source: L3, why: "240 PB on 7,500 servers; Yosemite's capacity is unpublished"}

storage.flash_node_bandwidth:
  label: flash node bandwidth
  help: Read bandwidth of one regional flash node.
  unit: B/s
  above: 0 B/s
  default: {value: 50 Gb/s, range: [25 Gb/s, 200 Gb/s], origin: assumed, why: one server's share of a sled's network port}

storage.flash_node_power:
  label: flash node power
  help: Power of one regional flash node.
  unit: W
  default: {value: 300 W, range: [200 W, 500 W], origin: assumed, why: a one-socket server with a few drives}

storage.flash_endurance:
  label: flash endurance
  help: Times that flash can be written in full before it wears out.
  unit: number
  above: 0
  default: {value: 1825, range: [550, 5500], origin: assumed, why: 0.3 to 3 drive writes a day over a five-year warranty}

storage.disk_size:
  label: disk size
  help: Bytes that one disk holds when it is as full as you let it get.
  unit: B
  above: 0 B
  default: {value: 19 TB, range: [14 TB, 26 TB], origin: assumed, why: drives of 18 to 32 TB at four fifths full}

storage.disk_seek:
  label: seek time
  help: Time for a disk to reach the start of a request.
  unit: s
  default: {value: 12 ms, range: [8 ms, 14 ms], origin: assumed, why: "a seek and half a turn at 7,200 rpm"}

storage.disk_bandwidth:
  label: disk bandwidth
  help: Sequential bandwidth of one disk.
  unit: B/s
  above: 0 B/s
  default: {value: 200 MB/s, range: [150 MB/s, 280 MB/s], origin: assumed, why: from inner to outer tracks}

storage.node_disks:
  label: disks per node
  help: Disks behind one head node.
  unit: count
  min: 1
  default: {value: 72, range: [36, 108], origin: assumed, why: one dense disk chassis}

storage.disk_power:
  label: power per disk
  help: Power of one disk, with its share of the chassis and the head node.
  unit: W
  default: {value: 12 W, range: [9 W, 16 W], origin: assumed, why: "7 to 10 W for the drive, and the rest for fans and the server"}

storage.data_shards:
  label: data shards
  help: Shards of an erasure-coded stripe that are enough to read it.
  unit: count
  min: 1
  max: 200
  default: {value: 10, origin: measured, source: TEC, why: Tectonic's code for blobs}

storage.parity_shards:
  label: parity shards
  help: Shards that a stripe can lose.
  unit: count
  max: 50
  default: {value: 4, origin: measured, source: TEC, why: Tectonic's code for blobs}

storage.disk_failures:
  label: disk failure rate
  help: Share of disks that fail in a year.
  unit: fraction
  above: 0%
  default: {value: 1.69%, range: [1%, 4%], origin: measured, source: BACKBLAZE, why: "a fleet average; drive models differ"}

storage.rebuild_time:
  label: rebuild time
  help: Mean time to notice and rebuild one lost shard of a stripe.
  unit: s
  above: 0 s
  default: {value: 1 d, range: [4 h, 7 d], origin: assumed, why: from a rebuild spread over many disks to a throttled one on to one disk}

storage.shard_objects:
  label: objects per metadata shard
  help: Objects that one metadata shard can index.
  unit: count
  min: 1
  default: {value: 50M, range: [10M, 200M], origin: assumed, why: tens of gigabytes of records a shard}

storage.shard_rate:
  label: lookups per metadata shard
  help: Lookups a second that one metadata shard can answer.
  unit: Hz
  above: 0 Hz
  default: {value: 10 kHz, range: [5 kHz, 50 kHz], origin: measured, source: TEC}

storage.pods:
  label: number of pods
  help: Pods that share storage.bandwidth.
  unit: count
  min: 1
  max: 1000
  default: {value: 8, range: [2, 16], origin: measured, source: L3}

storage.pod_floor:
  label: pod floor
  help: Bandwidth that a pod is guaranteed whenever it asks for it.
  unit: B/s
  above: 0 B/s
  default: {value: 100 GB/s, range: [25 GB/s, 250 GB/s], origin: assumed, why: up to an equal share of the link}

storage.pod_ceiling:
  label: pod ceiling
  help: The most that one pod may take, with what it borrows from idle ones.
  unit: B/s
  above: 0 B/s
  words: [unlimited]
  default: {value: unlimited, origin: assumed, why: a lone pod may fill the link}

storage.pod_buffer:
  label: pod buffer
  help: Backlog at which back-pressure slows a pod to what the link grants it.
  unit: B
  default: {value: 10 TB, range: [1 TB, 100 TB], origin: assumed, why: some gigabytes on each of a pod's hosts}
