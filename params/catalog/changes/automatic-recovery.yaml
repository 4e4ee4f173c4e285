# Find faults and restart with nobody on call.
# Health checks notice a fault or a hang within seconds, evict the server and start the job again.
# Also called: auto-resume, auto restart, automatic retry, requeue, watchdog, hang detection, self-healing, resiliency.
extends: null
values:
  recovery.detection: {value: 15 s, range: [10 s, 1 min], origin: assumed, source: BR, why: "ByteRobust finds a GPU fault in 10 s and Gemini in 15 s; a hang takes longer"}
  recovery.manual_share: {value: 0.7%, range: [0.2%, 2%], origin: measured, source: L3, why: 3 of Llama 3's 419 stops needed major manual work}
