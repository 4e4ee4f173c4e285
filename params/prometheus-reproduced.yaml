# Prometheus with the fewest inputs FITTED so that it gives Meta's three headline figures. It judges no claim.
# The 13% of spares is arithmetic on published figures, and needs none.
extends: prometheus
values:
  failures.fixes:
    value: 34
    origin: fitted
    claim: interruption-remedies
    why: the number at which the four remedies reach the rate that Meta reports today
  storage.ingest_staged:
    value: 4%
    origin: fitted
    claim: ingestion-longest-value ingestion-mean-value ingestion-longest ingestion-mean
    why: the part of Meta's two new waits that grows with the dataset
  storage.ingest_setup:
    value: 5 min
    origin: fitted
    claim: ingestion-longest-value ingestion-mean-value ingestion-longest ingestion-mean
    why: the part of those waits that does not
