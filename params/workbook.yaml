# What this workbook is about: the words of its index, and the scenario that stands wherever none is named.
title: Do the Prometheus claims hold?
scenario: prometheus
introduction: >-
  Meta has published striking figures about Prometheus, its gigawatt-scale AI training cluster. We reproduce three of
  them, then ask whether we would have expected them.
claimants: {meta: Meta, coverage: Press coverage, blog: A third party's blog}
more: |
  "Press coverage" is wording that goes beyond Meta's posts. The blog's figures appear in no account of those posts, and
  are checked as their author's.

  ## My own cluster, or someone else's claims

  The same models answer for any cluster. Write down what you know of yours, and the rest takes our labelled defaults.

  ```yaml
  # mine.yaml
  extends: h100-cluster
  values:
    job.gpus: 4096
    checkpoint.interval: 45 min
  ```

  `clusterbook report my-cluster mine.yaml` then builds its report. Name a second file to compare the two.

  - [What will my cluster deliver?](my-cluster.ipynb)
  - [How is my run going?](my-run.ipynb)
  - [What should I buy or rent?](purchase.ipynb)
  - [Do DeepSeek-V3's claims hold?](deepseek-v3/index.html) Start such a site with `clusterbook new DIR --empty`.
