"""From a design to the command that starts it, for Megatron-LM or torchtitan."""

import math
import shlex
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from clusterbook.cluster.jobs import active_gpus, job_count, largest_job
from clusterbook.cluster.layout import CHOICES, chosen_layout, layout_problem
from clusterbook.cluster.recovery import job as recovery
from clusterbook.cluster.step import describe, training_step
from clusterbook.errors import InputError, suggest
from clusterbook.layouts.many import best_layouts
from clusterbook.layouts.options import AUTO, FREE, Problem
from clusterbook.layouts.rules import Rule
from clusterbook.models.quantities import Fraction, Number
from clusterbook.models.training.layout import Layout, Workload
from clusterbook.models.training.memory import peak_memory
from clusterbook.planning.launch.megatron import MEGATRON
from clusterbook.planning.launch.torchtitan import TORCHTITAN
from clusterbook.planning.launch.trainer import Arguments, Run, Trainer
from clusterbook.questions import as_scenario
from clusterbook.scenario import Scenario
from clusterbook.scenario.caveats import with_caveats
from clusterbook.scenario.recording import derived
from clusterbook.scenario.units import fmt

TRAINERS = {"megatron": MEGATRON, "torchtitan": TORCHTITAN}


@dataclass(frozen=True)
class Launch:
    """How to start one job. `text` is the command, under its notes as comments."""

    trainer: str
    version: str
    nodes: int
    gpus_per_node: int
    layout: dict[str, Any]  # under the names of the `step` question's results
    checkpoint_steps: int
    slowdown: Fraction  # of the step, against the design, from keeping to what the trainer can run
    arguments: Arguments
    notes: list[str]
    warnings: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        comments = [f"# {line}" for note in self.notes for line in textwrap.wrap(note, 100, break_on_hyphens=False)]
        start = f"torchrun --nnodes {self.nodes} --nproc-per-node {self.gpus_per_node} {TRAINERS[self.trainer].program}"
        flags = [
            flag if value is True else f"{flag} {shlex.quote(str(value))}" for flag, value in self.arguments.items()
        ]
        return "\n".join([*comments, " \\\n  ".join([start, *flags])])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.text)}</pre>"


def launch(scenario: Scenario | str | Path, trainer: str = "megatron") -> Launch:
    """The arguments that run the scenario's largest job. If the trainer cannot run its layout, the best that it can."""
    if trainer not in TRAINERS:
        raise InputError(f"{str(trainer)[:60]!r} is not a trainer. {suggest(str(trainer), TRAINERS)}")
    found, warnings = with_caveats("launch", partial(_launch, name=trainer), as_scenario(scenario))
    return replace(found, warnings=tuple(warnings))


@derived
def checkpoint_steps(s: Scenario, slowdown: Fraction = 0.0) -> int:
    """Steps of the largest job between checkpoints."""
    job = largest_job(s)
    steps = recovery(job).interval / (training_step(job)["step"] * (1 + slowdown))
    return max(round(min(steps, _steps(s))), 1)


def _steps(s: Scenario) -> int:
    """Steps of the largest job, for its share of the tokens."""
    job = largest_job(s)
    tokens = s["job.tokens"] * job["job.gpus"] / active_gpus(s)
    return math.ceil(tokens / (training_step(job)["batch"] * job["job.sequence"]))


def _launch(s: Scenario, name: str) -> Launch:
    trainer, design = TRAINERS[name], largest_job(s)
    designed = layout_problem(design)
    wanted = chosen_layout(design, designed)
    stand_ins = {key: lacked[design[key]] for key, lacked in trainer.stand_ins.items() if design[key] in lacked}
    adapted = design.with_values(stand_ins | {"job.batch": int(wanted.batch)}).quietly()

    node = int(design["hardware.tray_gpus"])
    problem = layout_problem(adapted)._replace(launches=partial(_on_whole_nodes, trainer.launches, node))
    layout = next((each for each in _candidates(trainer, problem, wanted) if _runs(problem, each)), None)
    design.require(
        layout is not None, "job.gpus", f"no layout that {trainer.version} can run fits in the GPUs' memory. Add GPUs."
    )
    assert layout
    result = describe(adapted, problem.job, layout)
    slowdown = float(result["step"] / describe(design, designed.job, wanted)["step"] - 1)

    layout = Layout(*map(int, layout))
    piece = 2 * layout.context * layout.tensor  # both trainers cut a sequence into so many equal parts
    sequence = math.ceil(design["job.sequence"] / piece) * piece
    run = Run(problem.job, layout, sequence, int(result["buildings"]), _steps(s), checkpoint_steps(s, slowdown))
    changes = [f"{key} {adapted.text(key)}" for key in stand_ins] + _changes(wanted, layout)
    per_node = min(node, layout.gpus)
    named = layout._asdict() | {choice: words[getattr(layout, choice)] for choice, words in CHOICES.items()}
    return Launch(
        trainer=name,
        version=trainer.version,
        nodes=layout.gpus // per_node,
        gpus_per_node=per_node,
        layout=named,
        checkpoint_steps=run.checkpoint_steps,
        slowdown=slowdown,
        arguments=trainer.arguments(run),
        notes=list(_notes(s, trainer, run, changes, slowdown)),
    )


def _on_whole_nodes(launches: Rule, node: int, job: Workload, layout: Layout) -> Number:
    return launches(job, layout) & ((layout.gpus % node == 0) | (layout.gpus < node))


def _candidates(trainer: Trainer, problem: Problem, wanted: Layout) -> Iterator[Layout]:
    """The design, and then the best layouts that keep ever less of what is stated."""
    yield wanted
    given = problem.given._replace(sharding=trainer.sharding)
    for kept in (given, given._replace(interleave=AUTO), FREE._replace(batch=given.batch, sharding=trainer.sharding)):
        yield best_layouts(problem._replace(given=kept))


def _runs(problem: Problem, layout: Layout) -> bool:
    return bool(problem.launches(problem.job, layout) and peak_memory(problem.job, layout) <= problem.memory)


def _changes(wanted: Layout, layout: Layout) -> list[str]:
    changes = []
    for name, before, after in zip(Layout._fields, map(int, wanted), layout, strict=True):
        if before != after:
            old, new = (CHOICES[name][value] if name in CHOICES else value for value in (before, after))
            changes.append(f"{name} {new} (not {old})")
    return changes


def _notes(s: Scenario, trainer: Trainer, run: Run, changes: list[str], slowdown: Fraction) -> Iterator[str]:
    layout = run.layout
    yield f"Checked against the source of {trainer.version}. {trainer.yours}"
    yield (
        f"{layout.gpus:,} GPUs = tensor {layout.tensor} x context {layout.context} x pipeline {layout.pipeline} x data "
        f"{layout.data:,}, for a model of {run.job.model.layers:.0f} layers."
    )
    if changes:
        price = f"{fmt(abs(slowdown), 'fraction', 2)} {'longer' if slowdown > 0 else 'less'}"
        effect = price if abs(slowdown) >= 0.0005 else "as long"
        yield f"This trainer cannot run the design as it is. With {', '.join(changes)}, a step takes {effect}."
    job = largest_job(s)
    saves = recovery(job)
    if math.isfinite(saves.interval):
        every, pause = fmt(saves.interval, "s"), fmt(saves.pause, "s")
        yield f"A checkpoint every {run.checkpoint_steps:,} steps is one every {every}. It assumes a pause of {pause}."
    if idle := int(job["job.gpus"]) - layout.gpus:
        yield f"{idle:,} of the job's GPUs are left out."
    if run.sequence != run.job.sequence:
        yield f"The sequence is padded from {run.job.sequence:,.0f} tokens, so that it divides among the GPUs."
    if run.buildings > 1:
        axis = CHOICES["crossing"][layout.crossing]
        yield f"Order the hosts so that {axis} parallelism is what crosses the {run.buildings} buildings."
    if job_count(s) > 1:
        yield f"This is the largest of {job_count(s):,.0f} jobs or replicas. Nothing here synchronises them."
