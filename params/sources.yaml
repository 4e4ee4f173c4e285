# Where figures come from. second_hand marks a source that we know mostly through other people's accounts of it.
STOR:
  title: "Meta's AI Storage Blueprint at Scale"
  url: https://engineering.fb.com/2026/07/01/data-infrastructure/metas-ai-storage-blueprint-at-scale/
  second_hand: true
TALK:
  title: "Reimagining Storage Infrastructure for AI Model Training at Scale (ZenML LLMOps Database summary)"
  second_hand: true
BF:
  title: "Blocks & Files: Meta's Prometheus using object storage for massive AI training jobs"
  url: https://www.blocksandfiles.com/ai-ml/2026/10/20/metas-prometheus-using-object-storage-for-massive-ai-training-jobs/5304117
  second_hand: true
PROM:
  title: "Inside Prometheus: Meta's Journey to a Gigawatt-Scale Supercluster"
  url: https://engineering.fb.com/2026/10/19/data-center-engineering/inside-prometheus-meta-gigawatt-scale-supercluster/
  second_hand: true
BAG:
  title: "Building Prometheus: How Backend Aggregation Enables Gigawatt-Scale AI Clusters"
  url: https://engineering.fb.com/2026/02/09/data-center-engineering/building-prometheus-how-backend-aggregation-enables-gigawatt-scale-ai-clusters/
DSF:
  title: "Disaggregated Scheduled Fabric: Scaling Meta's AI Journey"
  url: https://engineering.fb.com/2025/10/20/data-center-engineering/disaggregated-scheduled-fabric-scaling-metas-ai-journey/
  second_hand: true
OCP25:
  title: "OCP Summit 2025: The Open Future of Networking Hardware for AI"
  url: https://engineering.fb.com/2025/10/13/data-infrastructure/ocp-summit-2025-the-open-future-of-networking-hardware-for-ai/
  second_hand: true
L3:
  title: "The Llama 3 Herd of Models"
  url: https://arxiv.org/abs/2407.21783
ISCA:
  title: "Meta's ISCA'25 paper on Llama 3 parallelism"
  url: https://aisystemcodesign.github.io/papers/Llama3-ISCA25.pdf
RSC:
  title: "Revisiting Reliability in Large-Scale Machine Learning Research Clusters"
  url: https://arxiv.org/abs/2410.21680
  second_hand: true
FT:
  title: "Training LLMs with Fault Tolerant HSDP on 100,000 GPUs"
  url: https://arxiv.org/abs/2602.00277
  second_hand: true
NCCLX:
  title: "Collective Communication for 100k+ GPUs"
  url: https://arxiv.org/abs/2510.20171
  second_hand: true
DIM:
  title: "Provisioning to Runtime Optimization of a 100 MW-Scale AI Cluster"
  url: https://arxiv.org/abs/2605.24461
  second_hand: true
HPCA:
  title: "End-to-End Power Management for a 160 MW AI Datacenter"
  url: https://aisystemcodesign.github.io/papers/HPCA27-AI-Cluster-Power.pdf
  second_hand: true
STAB:
  title: "Power Stabilization for AI Training Datacenters"
  url: https://arxiv.org/abs/2508.14318
  second_hand: true
NVPWR:
  title: "How New GB300 NVL72 Features Provide Steady Power for AI"
  url: https://developer.nvidia.com/blog/how-new-gb300-nvl72-features-provide-steady-power-for-ai/
  second_hand: true
NERC:
  title: "Characteristics and Risks of Emerging Large Loads"
  url: https://www.nerc.com/globalassets/who-we-are/standing-committees/rstc/3_doc_white-paper-characteristics-and-risks-of-emerging-large-loads.pdf
  second_hand: true
NTP:
  title: "Nonuniform-Tensor-Parallelism"
  url: https://arxiv.org/abs/2504.06095
  second_hand: true
BR:
  title: "Robust LLM Training Infrastructure at ByteDance"
  url: https://arxiv.org/abs/2509.16293
  second_hand: true
GEM:
  title: "Gemini: Fast Failure Recovery in Distributed Training with In-Memory Checkpoints"
  url: https://doi.org/10.1145/3600006.3613145
  second_hand: true
EPOCH:
  title: "Hardware failures won't limit AI scaling"
  url: https://epoch.ai/blog/hardware-failures-wont-limit-ai-scaling
TEC:
  title: "Facebook's Tectonic Filesystem"
  url: https://www.usenix.org/system/files/fast21-pan.pdf
  second_hand: true
SHIFT:
  title: "Tectonic-Shift"
  url: https://www.usenix.org/system/files/atc23-zhao.pdf
  second_hand: true
OWL:
  title: "Owl: Scale and Flexibility in Distribution of Hot Content"
  url: https://www.usenix.org/conference/osdi22/presentation/flinn
CNR:
  title: "Check-N-Run"
  url: https://arxiv.org/abs/2010.08679
TAIL:
  title: "The Tail at Scale"
  url: https://www.barroso.org/publications/TheTailAtScale.pdf
  second_hand: true
SC21:
  title: "Efficient Large-Scale Language Model Training on GPU Clusters"
  url: https://arxiv.org/abs/2104.04473
RECOMP:
  title: "Reducing Activation Recomputation in Large Transformer Models"
  url: https://arxiv.org/abs/2205.05198
MCORE:
  title: "Megatron-LM README (d98e8a64)"
  url: https://github.com/NVIDIA/Megatron-LM
BRIDGE:
  title: "Megatron-Bridge performance summary and archive (067f987d)"
  url: https://github.com/NVIDIA-NeMo/Megatron-Bridge/blob/main/docs/performance-summary.md
DGXC:
  title: "DGX Cloud benchmarking recipes (specs at 841f5466)"
  url: https://github.com/NVIDIA/dgxc-benchmarking
MLE:
  title: "Machine Learning Engineering Open Book (744d01e1)"
  url: https://github.com/stas00/ml-engineering
VR:
  title: "NVIDIA Vera Rubin NVL72 product page"
  url: https://www.nvidia.com/en-us/data-center/vera-rubin-nvl72/
  second_hand: true
MEGA:
  title: "MegaScale"
  url: https://arxiv.org/abs/2402.15627
  second_hand: true
BLOOM:
  title: "BigScience training notes, train/tr11-176B-ml"
  url: https://github.com/bigscience-workshop/bigscience
TORCHFT:
  title: "Fault Tolerant Llama: training with 2000 synthetic failures every ~15 seconds and no checkpoints"
  url: https://github.com/d4l3k/fn.lc/blob/f25f2781355d96c64b82753ab717d559703a13ed/content/post/fault-tolerant-llama.md
OPTLOG:
  title: "OPT chronicles, final update"
  url: https://github.com/facebookresearch/metaseq
DS:
  title: "DeepSeek-V3 report and repository"
  url: https://arxiv.org/abs/2412.19437
BLOG:
  title: "\"Inside Meta's AI Storage Blueprint at Scale\", a third party's blog post"
COVERAGE:
  title: "Press coverage whose wording goes beyond Meta's posts"
  second_hand: true
STEPFUN:
  title: "InfiniteHBD fault trace (StepFun; Shou et al., SIGCOMM 2025)"
  url: https://github.com/stepfun-ai/InfiniteHBD-Trace
NCCLLOGS:
  title: "nccl-tests logs of an H100 cluster (xxrjun)"
  url: https://github.com/xxrjun/nccl-tests-cluster
SMC:
  title: "MLPerf Training v4.0 power logs (Sustainable Metal Cloud)"
  url: https://github.com/mlcommons/training_results_v4.0
ZEUS:
  title: "Zeus power-limit tables (NSDI 2023)"
  url: https://github.com/ml-energy/zeus
COREWEAVE:
  title: "nccl-tests results on GB200 NVL72 (CoreWeave)"
  url: https://github.com/coreweave/nccl-tests
BACKBLAZE:
  title: "Backblaze drive statistics"
  second_hand: true
MLPERFSTORAGE:
  title: "MLPerf Storage v1.0 results"
MLPERFCHECKPOINT:
  title: "MLPerf Storage v2.0 checkpointing results (Argonne)"
S3BENCHMARK:
  title: "s3-benchmark: latencies of Amazon S3, read from an image of its results"
  url: https://github.com/dvassallo/s3-benchmark

CATALINA:
  title: "Wccftech: report on Meta's presentation of the Catalina pod"
  url: https://wccftech.com/meta-catalina-pod-couples-nvidia-blackwell-gb200-nvl72-open-rack-v3-liquid-cooling/
  second_hand: true
IX:
  title: "SemiAnalysis InferenceX (77ca49a6): GPU specifications and cost estimates"
  url: https://github.com/SemiAnalysisAI/InferenceX-app
  second_hand: true
EPOCHCOST:
  title: "Epoch AI: training cost trends (263c40a1) and the cost breakdown of an AI data centre"
  url: https://epoch.ai/data-insights/ai-datacenter-cost-breakdown
SPARE:
  title: "Quirk et al., Sparing Strategies to Minimize Reliability Impact on Large Training Jobs (MLSys 2026)"
VERL:
  title: "verl documentation (b178a3cd): fully asynchronous and one-step-off training"
  url: https://github.com/volcengine/verl
SIMUMAX:
  title: "Moore Threads, SimuMax: measured runs of Megatron-LM on B200 (4dcaae51)"
  url: https://github.com/MooreThreads/SimuMax
FOUNDRY:
  title: "MosaicML, LLM Foundry training benchmarks (8c8dd48f)"
  url: https://github.com/mosaicml/llm-foundry
TITAN:
  title: "torchtitan benchmarks of Llama 3 on H100 (b5bcd76c)"
  url: https://github.com/pytorch/torchtitan
CROSSPIPE:
  title: "Chen et al., CrossPipe (USENIX ATC 2025), table 5"
OCI:
  title: "Oracle, GPU quickstarts: nccl-tests on GB300, B300 and MI355X"
  url: https://github.com/oracle-quickstart/oci-gpu-quickstarts
STREAMING:
  title: "Douillard et al., Streaming DiLoCo with overlapping communication"
  url: https://arxiv.org/abs/2501.18512
DILOCOLAWS:
  title: "Charles et al., Scaling Laws for DiLoCo"
  url: https://arxiv.org/abs/2503.09799
  second_hand: true
INTELLECT:
  title: "INTELLECT-1 technical report"
  url: https://arxiv.org/abs/2412.01152
  second_hand: true
MCCANDLISH:
  title: "McCandlish et al., An Empirical Model of Large-Batch Training"
  url: https://arxiv.org/abs/1812.06162
  second_hand: true
POWERLINES:
  title: "Power Lines: Scaling Laws for Weight Decay and Batch Size in LLM Pre-training"
  url: https://arxiv.org/abs/2505.13738
  second_hand: true
DSLLM:
  title: "DeepSeek LLM: Scaling Open-Source Language Models with Longtermism"
  url: https://arxiv.org/abs/2401.02954
  second_hand: true
OLMO3:
  title: "Olmo 3"
  url: https://arxiv.org/abs/2512.13961
SKYWORK:
  title: "Skywork-13B technical report"
  url: https://github.com/SkyworkAI/Skywork
LABLUP:
  title: "Lablup's account of operating a training cluster of 480 B200 GPUs"
  url: https://arxiv.org/abs/2605.09370
  second_hand: true
