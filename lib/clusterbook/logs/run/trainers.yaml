# What trainers print. A log is read by the first row whose `line` it holds, together with the general wording of `any`.
# Patterns are RE2's. The group `x` is a value. In angle brackets, N is a number as that group, and GAP is spaces and colours.
#
#   checked   the source against which the row was checked
#   line      a line that tells of a step. `unless` rules some out
#   clock     wall, running (it stops between launches), launch (it starts again at each) or none. Default: wall, if the
#             line has a date and time, and otherwise none
#   fields    figures of a step: step, time, took (the mean since the line before), batch, and the running totals
#             samples and tokens. `stated` is a step time that only checks the clock. A name may end in _ms
#   marks     other lines, of which each is of the first kind that it matches:
#               resumed, first_step, start      a launch, and the step that it starts after or at
#               save, saved, save_seconds       a save begins, ends, or has taken so long (or save_ms)
#               evaluate, evaluated             the same for an evaluation
#               exit, crash, finished           a stop that was meant, one that was not, and the end of the run
#   settings  what a line says of the job: gpus or mesh, batch, sequence, step_tokens, total (steps) and folder
#   headings  of the trainer's own tables, in plain letters

any:
  marks:
    resumed: >-
      (?i:load(?:ed|ing) (?:\w+ )?checkpoint .*at (?:iteration|step) +|resum\w+ (?:training )?(?:from|at) (?:\w+
      )?(?:step|iteration):? +)<N>
    first_step: null
    start: '(?i:loading (?:the |distributed )?checkpoint from)'
    exit: 'DUE TO TIME LIMIT|(?i:time limit reached|reached (?:the )?time limit)'
    crash: >-
      Traceback \(most recent|CUDA (?:error|out of memory)|NCCL (?:error|watchdog)|Watchdog caught|DUE TO NODE
      FAILURE|Segmentation fault|ChildFailedError
    save_seconds: null
    save_ms: null
    saved: '(?i:\bsaved (?:\w+ )?checkpoint|checkpoint saved)'
    save: '(?i:\bsaving (?:\w+ ){0,3}checkpoint)'
    evaluated: '(?i:\b(?:val|valid\w*|eval\w*) (?:loss at|step\b|results at))'
    evaluate: 'Evaluating (?:on|iter)'
    finished: 'Training complete'

nanotron:
  checked: huggingface/nanotron 2411b022, April 2026
  line: 'iteration: \d+ / \d+ \| consumed_tokens'
  dates: mdy
  fields:
    step: 'iteration: <N> /'
    took_ms: 'time_per_iteration_ms: <N> '
    batch: 'global_batch_size: <N> ' # in tokens, since 2025
    tokens: 'consumed_tokens: <N> '
    total: 'iteration: \d+ / <N>'
  marks: {resumed: 'start_iteration_step: <N>', start: 'Start training'}
  settings: {sequence: '\| sequence_length: <N>'}

Megatron-LM:
  checked: NVIDIA/Megatron-LM d98e8a64, August 2026
  line: 'iteration:? +\d+ ?/ *\d+ *\|'
  unless: &not_training '(?i)(?:\b|\dm)(?:val|valid\w*|eval\w*|test|final)[ _]+(?:step|iteration)'
  fields:
    step: 'iteration:? +(?P<x>\d+) ?/'
    took_ms: 'per.iteration.\(?ms\)?: +(?P<x>[\d.]+)[ |]'
    took: '(?:per.iteration.\(?s\)?|step_timing in s): +<N>[ |]'
    batch: 'global.batch.size: +(?P<x>\d+)'
    samples: 'consumed[ _]samples: +(?P<x>\d+) '
    tokens: 'consumed[ _]tokens: +<N>[ |]'
    total: 'iteration:? +\d+ ?/ *<N>'
  marks:
    start: 'before the start of training step|initializing (?:megatron|torch distributed)'
    save_ms: 'save-checkpoint[ .]*: +(?:\([\d.]+, )?<N>'
    exit: 'exiting program (?:after|at)'
    finished: 'after training is done'
  settings:
    gpus: 'using world size: <N>'
    sequence: ' seq_length \.+ <N>'
    total: '(?: train_iters \.+|setting training iterations to) <N>'
    folder: ' save \.{3,} (?P<x>\S+)'

torchtitan:
  checked: pytorch/torchtitan b5bcd76c, August 2026
  line: '[sS]tep:?<GAP>\d+(?:/\d+)?<GAP>(?:[\w/]+[ _])?[lL]oss'
  unless: *not_training
  coloured: true # its patterns allow for colours, which is quicker than taking them out
  fields: {step: '[sS]tep:?<GAP>(?P<x>\d+)'}
  marks:
    first_step: 'Training starts at step <N>'
    start: 'Starting job:'
    save: 'Staging the checkpoint'
    save_seconds: '(?:Finished (?:saving|staging) .*|Last step checkpoint completed )in <N>(?: seconds|s)'
  settings:
    mesh: 'device mesh with (?P<x>.*)'
    batch: ', global batch size <N>'
    step_tokens: '<N> tokens per train step'
    sequence: ', (?:sequence|maximum context) length <N>'
    total: ', total steps <N>'
    folder: 'loaded from and saved to (?P<x>\S+)'

MLPerf:
  checked: mlcommons/logging 7bbf792, July 2026, and logs of rounds 4.1 to 5.1
  line: ':::MLL.*(?:"key": *"(?:run_start|run_stop|eval_start|eval_accuracy)|"train_step_tim.*"step")'
  benchmark: true # it never goes back, its counters may be in samples or tokens, and a step's line is a mark too
  fields:
    step: '"step(?:_num)?": *<N>'
    samples: '"samples_count": *<N>'
    epoch: '"epoch_num": *<N>' # samples for BERT, tokens for GPT-3
    time_ms: '"time_ms": *<N>'
    stated: '"train_step_tim(?:e|ing in s)": *<N>'
  marks:
    start: '"key": *"run_start'
    evaluate: '"key": *"eval_start'
    evaluated: '"key": *"eval_stop'
    finished: '"key": *"run_stop'
  settings:
    batch: '"global_batch_size", "value": <N>'
    sequence: '"max_sequence_length", "value": <N>'

OLMo or OLMo-core:
  checked: allenai/OLMo 59a53e3f, September 2025; allenai/OLMo-core fa6c5014, June 2026
  line: '\[step=\d+/[\d?]+[,\]]'
  fields:
    step: '\[step=(?P<x>\d+)'
    total: '\[step=\d+/(?P<x>\d+)'
    tokens: 'throughput/total[_ ]tokens=<N>'
  marks:
    start: 'Training for [\d,]+ steps|Starting training'
    exit: 'Run canceled'
    crash: 'Training failed due to'
    evaluate: 'Running evaluation for|Running .* evals'

MaxText:
  checked: AI-Hypercomputer/maxtext e591f30c, August 2026
  line: 'completed step: \d+, seconds'
  fields:
    step: 'completed step: (?P<x>\d+)'
    took: ', seconds: <N>,'
    step_tokens: 'total_weights: <N>,'
  marks:
    resumed: 'restoring from this run.s directory step <N>'
    save: 'Started an asynchronous checkpoint save|Saved a checkpoint at step'
    exit: 'Training stopped: Job (?:is preempted|received termination)'
    evaluated: 'Completed eval after'
  settings: {gpus: 'Num_devices: <N>', total: 'Config param steps: <N>'}

nanoGPT:
  checked: karpathy/nanoGPT 3adf61e1, November 2025
  line: 'iter \d+: loss [^,]+, time '
  times_one: true # `took` is of the line's own step, however many have passed since the line before
  fields: {step: 'iter (?P<x>\d+):', took_ms: ', time <N>ms'}
  marks: {start: 'Resuming training from|Initializing a new model', evaluated: 'step \d+: train loss'}
  settings: {step_tokens: 'tokens per iteration will be: <N>'}

modded-nanogpt:
  checked: KellerJordan/modded-nanogpt f411b3d3, August 2026
  line: 'step:\d+/\d+ (?:\w+_loss:\S+ )?train_time:[\d.]+m?s(?: step_avg:\d|$)' # in warm-up the average is nan
  clock: running
  fields: {step: 'step:(?P<x>\d+)', time_ms: 'train_time:<N>ms', time: 'train_time:<N>s', total: 'step:\d+/<N>'}

DeepSpeed:
  checked: deepspeedai/DeepSpeed edaa7221, August 2026
  line: 'step=\d+, skipped=\d+'
  fields: {step: 'step=(?P<x>\d+), skipped'}
  marks:
    start: 'DeepSpeed info: version'
    save: 'Checkpoint \S+ is about to be saved'
    saved: 'Checkpoint \S+ is ready now'
  settings: {batch: ' train_batch_size \.+ <N>', gpus: ' world_size \.+ <N>'}

Hugging Face Trainer:
  checked: transformers 5.27.1
  line: '^(?:\S*\d\]?: ?)? *\d+%\|[^|]*\| *[1-9]\d*/\d+ \[\d[\d:]+<' # a progress bar with no title
  clock: launch
  bars: true # evaluation draws one too, with another total
  fields: {step: '\| *(?P<x>\d+)/\d+ \[', total: '\| *\d+/(?P<x>\d+) \[', time: '/\d+ \[(?P<x>[\d:]+)<'}
  marks:
    resumed: 'training from (?:checkpoint with epoch \d+ and )?global step <N>'
    start: '\* Running training \*'
    evaluated: "'eval_runtime'"
  settings: {batch: 'Total train batch size .*= <N>'}
  headings: {time: trainruntime, runtime: trainruntime, tokens: '\w*numinputtokensseen'}

LLaMA-Factory:
  checked: hiyouga/LLaMA-Factory ff6d4d12, August 2026
  headings: {step: currentsteps, total: totalsteps} # of trainer_log.jsonl. What it prints is the Trainer's
