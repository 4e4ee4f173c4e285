"""`clusterbook launch`: the trainer's arguments for a design."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from clusterbook.cli.common import Json, ScenarioName, Set, With, print_json, scenario_with, warn


def launch(
    scenario: ScenarioName,
    trainer: Annotated[str, Option("--for", metavar="TRAINER", help="megatron or torchtitan.")] = "megatron",
    with_: With = None,
    set_: Set = None,
    as_json: Json = False,
) -> None:
    """The arguments that start the job in Megatron-LM or torchtitan: nodes, layout, batch and checkpoints."""
    from clusterbook.planning import launch as planning

    found = planning.launch(scenario_with(scenario, set_, with_), trainer)
    for warning in found.warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json(asdict(found) | {"command": found.text})
    else:
        print(found.text)
