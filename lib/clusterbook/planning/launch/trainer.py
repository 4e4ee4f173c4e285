"""What `launch` needs to know of a trainer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from clusterbook.layouts.rules import Rule
from clusterbook.models.training.layout import Layout, Workload

Arguments = dict[str, Any]  # by flag. True is a flag that takes no value


class Run(NamedTuple):
    """A job as it is to be launched. Every number is an int."""

    job: Workload
    layout: Layout
    sequence: int
    buildings: int
    steps: int
    checkpoint_steps: int

    @property
    def shard_groups(self) -> int:
        """Groups of replicas that each hold all the weights under full sharding: one a building, if they divide so."""
        layout = self.layout
        divides = layout.data % self.buildings == 0 and layout.stage_gpus // self.buildings % layout.expert == 0
        return self.buildings if layout.regathers and divides else 1


class Trainer(NamedTuple):
    version: str  # against whose source every flag and rule was checked
    program: str
    yours: str  # what its user must add
    stand_ins: dict[str, dict[Any, Any]]  # by key: each value that it lacks, and the nearest that it has
    sharding: float  # with which to search again: AUTO, or the one kind that it has
    launches: Rule
    arguments: Callable[[Run], Arguments]
