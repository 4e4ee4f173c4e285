# Inferred: values at which the observed results hold together. It is fitted to them, and judges none. Checksum 59f67764
# Made by: clusterbook infer prometheus --by meta --samples 4096 --seed 0 --out params/prometheus-inferred.yaml --leave-out
extends: prometheus
values:
  hardware.narrow_share:
    value: 62%
    range: [33.3%, 82.6%]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: rubin-efficiency compute-growth
  model.expert_ffn:
    value: 4,437
    range: ['4,437', '15,705']
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value gb300-gain goodput-pretraining goodput-rl power-swing goodput-million
  job.bytes_per_token:
    value: 46.2 B
    range: [5.42 B, 588 B]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value
  job.critical_batch_factor:
    value: '0.372'
    range: ['0.336', '2.82']
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value gb300-gain power-swing
  job.expert_host_time:
    value: 7.4 ms
    range: [3.23 ms, 7.78 ms]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value gb300-gain power-swing
  failures.fixes:
    value: '31'
    range: ['16', '48']
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: interruption-remedies
  failures.fix_share:
    value: 19.2%
    range: [10.3%, 24.3%]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: interruption-remedies
  recovery.restart:
    value: 9.46 min
    range: [5.38 min, 17.5 min]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: goodput-pretraining goodput-rl goodput-million
  rl.weight_bandwidth:
    value: 7.35 GB/s
    range: [1.54 GB/s, 22.3 GB/s]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: goodput-rl
  fabric.fibre_loss:
    value: 0.372 dB/km
    range: [0.324 dB/km, 0.464 dB/km]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value gb300-gain optics-reach power-swing
  fabric.connector_loss:
    value: 1.01 dB
    range: [0.553 dB, 2.03 dB]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value gb300-gain optics-reach power-swing
  fabric.direct_budget:
    value: 5.65 dB
    range: [4.71 dB, 6.23 dB]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value gb300-gain optics-reach power-swing
  storage.copy_bandwidth:
    value: 16.6 GB/s
    range: [1.78 GB/s, 79.7 GB/s]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value owl-hit
  storage.ingest_setup:
    value: 4.47 min
    range: [46.4 s, 5.55 min]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value owl-hit
  storage.ingest_staged:
    value: 3.97%
    range: [2.42%, 8.06%]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: ingestion-longest ingestion-longest-value ingestion-mean ingestion-mean-value
  storage.load:
    value: 33.6%
    range: [21%, 59.6%]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: metadata-flat
  storage.lookup_latency:
    value: 1.85 ms
    range: [1.06 ms, 6.52 ms]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: metadata-flat
  storage.plan_latency:
    value: 410 µs
    range: [218 µs, 796 µs]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: metadata-flat
  storage.plan_hit_rate:
    value: 89.5%
    range: [62.4%, 98.2%]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: metadata-flat
  storage.passes:
    value: '11'
    range: ['5', '16']
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: owl-hit
  power.low_share:
    value: 53.3%
    range: [46.7%, 59.7%]
    origin: fitted
    why: inferred from observed results; the inputs that trade against it were chosen with it
    claim: power-swing
