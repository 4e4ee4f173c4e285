"""Diagrams of one GPU, and of a model's layout over many."""

from clusterbook.cluster.jobs import is_one_job
from clusterbook.display.diagrams.facts import Facts, amount, counted, stated
from clusterbook.display.diagrams.panel import INNER, MARGIN, PLAIN, STORE, WORK, Diagram, Panel, Part
from clusterbook.display.diagrams.site import halls
from clusterbook.scenario import Scenario

MOST_STAGES = 8
MOST_GPUS_IN_A_STAGE = 16


def gpu(s: Scenario) -> Diagram:
    domain = Facts("hardware", s)
    memory, nvlink = s["hardware.memory_bandwidth"], s["hardware.nvlink_bandwidth"]
    network = s["hardware.network_bandwidth"]
    ends = [
        (Part("Memory", amount(memory, "B/s"), STORE), memory),
        (Part("NVLink", amount(nvlink, "B/s"), WORK), nvlink),
        (Part("Network", amount(network, "B/s")), network),
    ]
    one = Panel("One GPU, and its three paths to data")
    facts = f"{stated(s, 'hardware.flops_bf16')} in BF16, {stated(s, 'hardware.memory')}, "
    chip = one.box(Part("GPU", facts + stated(s, "hardware.gpu_power"), WORK), one.start)
    boxes = one.row([part for part, _ in ends], chip.bottom + 56, gap=10)
    for box, (part, bandwidth) in zip(boxes, ends, strict=True):
        weight = max(90 * bandwidth / max(memory, nvlink, network), 0.8)
        one.line((box.centre, chip.bottom), (box.centre, box.top), colour=part.tone.strong, weight=weight)
    one.note("Widths are to scale. NVLink reaches the GPU's own domain, and the network all others.", boxes[0].bottom)

    many = Panel(f"A domain of {counted(domain['domain_gpus'], 'GPU')}")
    bottom = many.squares([(WORK, domain["domain_gpus"])], "GPUs", many.start, height=44)
    bottom = many.note(f"{domain.text('domain_memory')} of memory, and {domain.text('domain_power')}.", bottom)
    formats = {"BF16": "domain_bf16", "FP8": "domain_fp8", "FP4": "domain_fp4"}
    peaks = [(WORK, f"{name}: {domain.text(peak)}", domain[peak]) for name, peak in formats.items() if domain[peak]]
    many.bars(peaks, bottom + 8, full=max(peak for *_, peak in peaks))
    title = f"A GPU's memory has {amount(memory / network, 'number')} times the bandwidth of its network"
    return Diagram(title, [one, many])


def layout(s: Scenario) -> Diagram:
    step = Facts("step", s)
    stages, in_a_stage = round(step["pipeline"]), round(step["tensor"] * step["context"])
    size = counted(stages * in_a_stage, "GPU")
    replica = Panel(f"One pipeline: {size}")
    bottom = _stages(replica, stages, in_a_stage)
    splits = [
        f"Pipeline: the layers form {counted(stages, 'stage')}.",
        f"Tensor: each matrix is on {counted(step['tensor'], 'GPU')}.",
    ]
    if step["context"] > 1:
        splits.append(f"Context: each sequence is cut in {step.text('context')}.")
    if step["expert"] > 1:
        splits.append(f"Expert: a layer's experts are spread over {step.text('expert')} GPUs.")
    for split in splits:
        bottom = replica.text(split, bottom + 2)

    if not step["fits"]:
        replica.text(f"This does not fit: a GPU would need {step.text('memory')}.", bottom + 4, bold=True)

    job = "The job" if is_one_job(s) else "The largest job" if s["job.mix"] else "Each job"
    whole = Panel(f"{job}: {counted(step['data'], 'pipeline')}, each on its own data")
    bottom = whole.squares([(WORK, step["data"])], "pipelines", whole.start, height=90)
    bottom = halls(whole, step["buildings"], bottom + 10)[0].bottom
    if step["buildings"] > 1:
        crossing = f"joined by its {step.text('crossing')}-parallel traffic"
        whole.note(f"It spans {step.text('buildings')} buildings, {crossing}.", bottom)
    else:
        whole.note("All in one building.", bottom)
    title = f"{job} runs as {counted(step['data'], 'pipeline')} of {size}, and a step takes {step.text('step')}"
    return Diagram(title, [replica, whole])


def _stages(panel: Panel, stages: int, in_a_stage: int) -> float:
    """Each pipeline stage as a frame around its GPUs."""
    drawn, gpus = min(stages, MOST_STAGES), min(in_a_stage, MOST_GPUS_IN_A_STAGE)
    columns, gap = min(gpus, 2), 13
    rows = -(-gpus // columns)
    pitch = min(((INNER + gap) / drawn - gap - 6) / columns, 130 / rows, 28)
    width = columns * pitch + 6
    frames = []
    for stage in range(drawn):
        left = MARGIN + stage * (width + gap)
        frames.append(panel.rectangle(left, panel.start, width, rows * pitch + 6, PLAIN.pale, PLAIN.strong))
        for place in range(gpus):
            row, column = divmod(place, columns)
            panel.rectangle(left + 4 + column * pitch, panel.start + 4 + row * pitch, pitch - 2, pitch - 2, WORK.strong)
        if stage:
            panel.across(frames[-2], frames[-1])
    if drawn * gpus < stages * in_a_stage:
        return panel.note(f"{drawn * gpus} of the GPUs are drawn.", frames[0].bottom - 2) + 2
    return frames[0].bottom + 6
