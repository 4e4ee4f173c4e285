"""`clusterbook launch`: the trainer's arguments for a design."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from clusterbook.cli.common import Json, ScenarioName, Set, With, print_json, printed_warnings, scenario_with


def launch(
    scenario: ScenarioName,
    trainer: Annotated[str, Option("--for", metavar="TRAINER", help="megatron or torchtitan.")] = "megatron",
    with_: With = None,
    set_: Set = None,
    as_json: Json = False,
) -> None:
    """The arguments that start the job in Megatron-LM or torchtitan: nodes, layout, batch and checkpoints."""
    from clusterbook.planning import launch as planning

    s = scenario_with(scenario, set_, with_)
    with printed_warnings():
        found = planning.launch(s, trainer)
    if as_json:
        print_json(asdict(found) | {"command": found.text})
    else:
        print(found.text)
