# The training run: its size, its deadline and how far it has come.

job.tokens:
  label: size of the training run in tokens
  help: Tokens to train on. Several jobs share them.
  unit: count
  min: 1
  default: {value: 15T, range: [5T, 40T], origin: assumed, why: about what recent open models were trained on}

job.deadline:
  label: deadline
  help: Time from the start of the run by which it must have trained on job.tokens.
  unit: s
  above: 0 s
  words: [never]
  default: {value: never, origin: assumed, why: no date is set}

job.confidence:
  label: confidence of meeting the deadline
  help: Chance of being on time that `size` buys for. auto sizes on the central estimate.
  unit: fraction
  min: 1%
  max: 99%
  words: [auto]
  default: {value: auto, origin: assumed, why: the central estimate}

job.tokens_done:
  label: tokens done
  help: Tokens of job.tokens that the run has kept so far. `clusterbook fit run` reads them from its log.
  unit: count
  default: {value: 0, origin: assumed, why: the run has not begun}

job.elapsed:
  label: time so far
  help: Time since the run began, which counts against job.deadline. auto is what job.tokens_done takes on average.
  unit: s
  words: [auto]
  default: {value: auto, origin: assumed, why: the run has gone as predicted}

job.stopped_so_far:
  label: share of the time so far lost to stops
  help: Share of job.elapsed that went on downtime, checkpoints, evaluation and work done again. `finish` sets its forecast against it, and `clusterbook fit run` reads it from the log.
  unit: fraction
  below: 100%
  words: [auto]
  default: {value: auto, origin: assumed, why: stops have taken their usual share}

job.logs:
  label: training logs
  help: The files of the run's log, which the my-run report reads. A name may hold *. With none it shows a synthetic example.
  unit: path
  many: true
  default: {value: [], origin: assumed, why: no run has been logged}

job.log_options:
  label: how the training logs are read
  help: The options with which `clusterbook fit run` read job.logs, as JSON. The my-run report reads them the same way.
  unit: text
  default: {value: "{}", origin: assumed, why: the logs need no option}

job.logged_speed:
  label: measured tokens a second for each GPU
  help: Tokens a second for each GPU while the job steps, waits for data and power limits included. It replaces the step model's time. On another model, size or platform, only its ratio to our prediction carries over.
  unit: number
  above: 0
  words: [auto]
  observed: true
  default: {value: auto, origin: assumed, why: the step model predicts it}

job.layout_loss:
  label: time added by a team's own layout
  help: How much longer a run takes because its team does not use the fastest layout. It is not charged once job.tensor and job.pipeline are stated, or step times or a log are fitted.
  unit: fraction
  max: 1000%
  default: {value: 11%, origin: fitted, why: the mean over published runs that state their layout}

job.software_loss:
  label: time added by production software
  help: How much longer a run takes than its predicted steps and stops, through untuned code, slow spells and the ramp of the batch. It is not charged once step times or a log are fitted.
  unit: fraction
  max: 1000%
  default: {value: 10%, origin: fitted, why: what the median of 44 published runs leaves unexplained}

job.loss_spread:
  label: spread of teams' losses
  help: How many times the usual loss to layout and software one team in twenty has. One in twenty has as many times less.
  unit: number
  min: 1
  max: 100
  default: {value: 4.9, origin: fitted, why: the published runs that took longer than predicted}

job.run_quantile:
  label: team's rank in layout and software
  help: Where this team lies among others. At 50% it has the usual loss to its layout and software, and at 95% job.loss_spread times that. Its range carries that spread into every uncertainty.
  unit: fraction
  above: 0
  below: 100%
  default: {value: 50%, range: [0.1%, 99.9%], origin: assumed, why: every rank is as likely as any other}

job.bytes_per_token:
  label: data read for each token
  help: "Bytes read from storage for each token trained on: a few for text, hundreds for images, kilobytes for video."
  unit: B
  above: 0 B
  default: {value: 4 B, range: [2 B, 8 B], origin: assumed, why: "text; a token's number takes 2 or 4 bytes, and labels or masks can double that"}

job.mix:
  label: mix of job sizes
  help: Active GPUs of each of several jobs that share one spare pool, such as [2048, 1024, 1024]. Empty means one job of job.gpus.
  unit: count
  min: 1
  many: true
  default: {value: [], origin: assumed, why: one job}

job.gpus:
  label: job size
  help: Active GPUs in the job. Spares are on top of these.
  unit: count
  min: 1
  max: 100M
  default: {value: 4096, origin: assumed, why: a mid-sized training job}
