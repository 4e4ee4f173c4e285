- id: gpu-hours
  by: DeepSeek
  source: V3
  headline: true
  text: Pre-training on 14.8 trillion tokens took 2.664 million H800 GPU-hours.
  question: cluster
  result: gpu_time
  comparator: about
  reported: 2.664 million GPU-hours
  tolerance: 1,000 GPU-hours
  settled_by: The scheduler's accounts for the run, restarts included.
- {id: two-months, by: DeepSeek, source: V3, text: Pre-training took under two months.,
   question: cluster, result: time_to_train, comparator: at most, reported: 61 d}
- {id: parameters, by: DeepSeek, source: V3, text: The model has 671 billion parameters.,
   question: step, result: parameters, comparator: about, reported: 671 billion, tolerance: 1 billion}
- {id: active, by: DeepSeek, source: V3, text: Each token uses 37 billion of them.,
   question: step, result: active_parameters, comparator: about, reported: 37 billion, tolerance: 1 billion}
