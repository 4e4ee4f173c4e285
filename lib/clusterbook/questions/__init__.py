"""Questions turn a scenario into a Dataset. Each is a module here, imported only when it is asked."""

from importlib import import_module
from pathlib import Path

import xarray as xr

from clusterbook.errors import InputError, suggest
from clusterbook.questions._own import OwnQuestion, own_question
from clusterbook.questions._question import FORMAT, Question
from clusterbook.scenario import Scenario, load
from clusterbook.scenario.caveats import with_caveats
from clusterbook.scenario.layers import Extends, as_a_change
from clusterbook.workbook import DEFAULT

__all__ = ["FORMAT", "NAMES", "RENAMED", "Asked", "Question", "as_posed", "as_scenario", "ask", "find_question"]

Asked = str | OwnQuestion  # a question's name, or a function of a scenario
NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
RENAMED = {  # results as stored ledgers may name them
    "pool.cost": "price_of_gpus",
    "cluster.rack_power": "all_racks_power",
    "site.site_power": "busy_site_power",
    "sparing.speed": "rack_speed",
    "sparing.stranded": "stranded_domains",
    "waveform.peak_power": "grid_peak_power",
    "rl.step": "update_time",
}


def find_question(name: str) -> Question:
    if not isinstance(name, str):
        raise InputError('The name of a question comes first, as in ask("goodput", scenario).')
    name = name.replace("-", "_")
    if name not in NAMES:
        raise InputError(f"{name[:60]!r} is not a question. {as_a_change(name) or suggest(name, NAMES)}")
    module = import_module(f"{__name__}.{name}")
    summary = (module.__doc__ or "").partition("\n")[0]
    return Question(name, summary, module.RESULTS, module.answer, getattr(module, "BROADCASTS", True))


def as_scenario(scenario: Scenario | Extends) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else load(scenario)


def as_posed(question: Asked, scenario: Scenario | Extends) -> tuple[Question, Scenario]:
    """The first two arguments of `ask` and its like."""
    if callable(question):
        scenario = as_scenario(scenario)
        return own_question(question, scenario), scenario
    return find_question(question), as_scenario(scenario)  # in this order, so that swapped arguments are named as such


def ask(question: Asked, scenario: Scenario | str | Path = DEFAULT) -> xr.Dataset:
    """Answer one question about a scenario, which may be a shipped name, a file, or what `load` gave.

    >>> ask("goodput", load("h100-cluster", {"job.gpus": 8192})).goodput.item()

    Each result is an SI scalar, with `units` and `long_name` attributes. If the answer is doubtful, or does not read a
    value that you stated, it warns, and keeps the sentences in `attrs["warnings"]`.

    To see what there is to ask:

        clusterbook.list_questions()          every question
        clusterbook.list_results("goodput")   what a question gives
        clusterbook.list_keys("goodput")      the scenario keys that it reads
        clusterbook.search("repair")          questions, results and keys, by a word
    """
    asked, scenario = as_posed(question, scenario)
    answer, caveats = with_caveats(asked.name, asked.answer, scenario)
    if scenario.report and not asked.is_own:
        scenario.report.record.questions.append(asked.name)
    dataset = asked.dataset(answer, scenario)
    if caveats:
        dataset.attrs["warnings"] = caveats
    return dataset
