"""A piece of work, and the place where it is to run."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clusterbook.errors import InputError, RunError
from clusterbook.questions import Question
from clusterbook.scenario import Scenario, schema

Outcomes = Generator[tuple[int, Any], None, None]  # a job's index, with its result or error


@dataclass(frozen=True)
class Task:
    """A call of `work(scenario, *arguments)`."""

    work: Callable[..., Any]
    scenario: Scenario
    arguments: tuple[Any, ...] = ()

    def attempt(self) -> Any:
        """The result, or the InputError or RunError that stands for it."""
        try:
            return self.work(self.scenario, *self.arguments)
        except (InputError, RunError) as error:
            return error
        except Exception as error:
            return RunError(f"{type(error).__name__}: {error}")

    @property
    def can_resume(self) -> bool:
        """Whether its result may be kept on disk. A reader's own code could change unseen before the rerun."""
        return not self.scenario.replacements and not any(isinstance(each, Question) for each in self.arguments)

    def files(self) -> dict[tuple[str, int], Path]:
        """The files that the scenario names, by key and by place in the key's list."""
        named: dict[tuple[str, int], Path] = {}
        for key, entry in self.scenario.entries.items():
            if schema()[key].unit == "path":
                names = entry.value if schema()[key].many else [entry.value]
                named |= {(key, place): Path(name) for place, name in enumerate(names) if Path(name).is_file()}
        return named


@dataclass(frozen=True)
class Pool:
    """Where jobs run: on a Dask scheduler if one is named, otherwise on `workers` processes (default: every core)."""

    workers: int | None = None
    scheduler: str | None = None
    on_progress: Callable[[int, int], None] = lambda done, total: None

    def size(self, jobs: int) -> int:
        import loky

        return max(min(self.workers or loky.cpu_count(), jobs), 1)
