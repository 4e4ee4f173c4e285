# Restart on warm standby servers.
# Spares wait with the software loaded, the healthy servers keep their allocation, and communicators start quickly.
# Also called: hot spares, hot standby, in-process restart, in-job restart, quick restart, faster recovery, NCCLX.
extends: null
values:
  recovery.restart: {value: 1 min, range: [30 s, 4 min], origin: assumed, source: BR, why: "ByteRobust's standby machines restart 11 times as fast as a new allocation; Gemini's warm-up alone takes over 4 min"}
  recovery.restart_per_gpu: {value: 0.5 ms, range: [0.25 ms, 2 ms], origin: assumed, source: NCCLX, why: NCCLX starts up to 11 times as fast as NCCL}
