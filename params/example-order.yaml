# A worked order: Llama 3 70B within ten months of the order, in leased halls. The quotes are examples, not offers.
extends: gb300-cluster
values:
  model.name: {value: llama3-70b, origin: assumed, why: an example}
  job.tokens: {value: 15T, origin: assumed, why: an example; as many as Llama 3 was trained on}
  job.sequence: {value: 8192, origin: assumed, why: an example; as in Llama 3}
  job.due_date: {value: 2027-12-17, origin: assumed, why: an example}
  job.confidence: {value: 90%, origin: assumed, why: an example}
  hardware.candidates: {value: [h100, b200, gb200], origin: assumed, why: the platforms that have example quotes}
  cost.order_date: {value: 2027-03-01, origin: assumed, why: an example}
  cost.colocated: {value: true, origin: assumed, why: an example; new halls would be too late}
  checkpoint.durable_bandwidth: {value: 100 GB/s, origin: assumed, why: an example; it writes this model's state in about 10 s}
  cost.quotes:
    origin: assumed
    why: examples near the listings of 2026, and not offers
    value:
      - h100 = 28000 USD
      - h100 = 2.90 USD/h
      - h100 = 2.10 USD/h for 6 months
      - h100 = 1.40 USD/h for 3 years
      - b200 = 47000 USD
      - b200 = 6.20 USD/h
      - b200 = 4.40 USD/h for 6 months
      - b200 = 2.90 USD/h for 3 years
      - gb200 = 44000 USD
      - gb200 = 7.50 USD/h
      - gb200 = 5.30 USD/h for 6 months
      - gb200 = 3.30 USD/h for 3 years
