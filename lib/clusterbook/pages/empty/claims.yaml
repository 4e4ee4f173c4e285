# A row for each claim. Replace this made-up one. `clusterbook list cluster` shows a question's results and keys.
- id: example
  by: A vendor
  source: EXAMPLE  # a key of sources.yaml
  headline: true  # its card opens the index
  text: 512 GPUs trained an 8B model on a trillion tokens in about a week.
  question: cluster
  result: time_to_train
  comparator: about  # or, with no tolerance: at least, at most, between
  reported: 7 d
  tolerance: 0.5 d
  given: {job.gpus: 512, model.name: llama3-8b, job.tokens: 1T}  # the claimant's own figures
