"""Models of gigawatt-scale AI training clusters. Load a scenario, then ask it a question."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterbook.errors import AnswerWarning, InputError, RunError

if TYPE_CHECKING:
    from clusterbook.display.explorer import Explorer
    from clusterbook.logs.power import total_draw
    from clusterbook.planning.improvements import improvements
    from clusterbook.planning.launch import launch
    from clusterbook.planning.plan import plan
    from clusterbook.planning.purchase import purchase
    from clusterbook.planning.sizing import size
    from clusterbook.planning.status import run_status
    from clusterbook.questions import ask
    from clusterbook.questions.cache import read_sequence
    from clusterbook.questions.simulate import timeline
    from clusterbook.questions.waveform import job_states
    from clusterbook.scenario import Scenario, load
    from clusterbook.scenario.loading import with_changes
    from clusterbook.study.break_even import break_even
    from clusterbook.study.contents import list_keys, list_questions, list_results, search
    from clusterbook.study.draws import draws
    from clusterbook.study.explanation import explain
    from clusterbook.study.inference import infer
    from clusterbook.study.sweep import sweep
    from clusterbook.study.uncertainty import uncertainty
    from clusterbook.study.verdicts import judge
    from clusterbook.study.waveforms import measure_power, power_series
    from clusterbook.validation.benchmark_runs import benchmark_runs
    from clusterbook.validation.collective_checks import collective_checks
    from clusterbook.validation.cost_check import cost_check
    from clusterbook.validation.fault_refits import fault_refits
    from clusterbook.validation.judge_check import judged_runs
    from clusterbook.validation.measured_figures import measured_figures
    from clusterbook.validation.published_rates import published_rates
    from clusterbook.validation.real_runs import real_runs
    from clusterbook.validation.sparing_paper import sparing_paper
    from clusterbook.validation.step_accuracy import step_accuracy, step_runs
    from clusterbook.validation.storage_checks import storage_checks
    from clusterbook.validation.training_runs import training_runs
    from clusterbook.validation.two_site_check import two_site_check
    from clusterbook.validation.whole_runs import goodput_by_size, whole_runs

# Each is imported on first use, so that a worker or a command loads only what it needs.
_HOMES = {
    "Explorer": "display.explorer",
    "Scenario": "scenario",
    "ask": "questions",
    "benchmark_runs": "validation.benchmark_runs",
    "break_even": "study.break_even",
    "collective_checks": "validation.collective_checks",
    "cost_check": "validation.cost_check",
    "draws": "study.draws",
    "explain": "study.explanation",
    "fault_refits": "validation.fault_refits",
    "goodput_by_size": "validation.whole_runs",
    "improvements": "planning.improvements",
    "infer": "study.inference",
    "job_states": "questions.waveform",
    "judge": "study.verdicts",
    "judged_runs": "validation.judge_check",
    "launch": "planning.launch",
    "list_keys": "study.contents",
    "list_questions": "study.contents",
    "list_results": "study.contents",
    "load": "scenario",
    "measure_power": "study.waveforms",
    "measured_figures": "validation.measured_figures",
    "plan": "planning.plan",
    "power_series": "study.waveforms",
    "published_rates": "validation.published_rates",
    "purchase": "planning.purchase",
    "read_sequence": "questions.cache",
    "real_runs": "validation.real_runs",
    "run_status": "planning.status",
    "search": "study.contents",
    "size": "planning.sizing",
    "sparing_paper": "validation.sparing_paper",
    "step_accuracy": "validation.step_accuracy",
    "step_runs": "validation.step_accuracy",
    "storage_checks": "validation.storage_checks",
    "sweep": "study.sweep",
    "timeline": "questions.simulate",
    "total_draw": "logs.power",
    "training_runs": "validation.training_runs",
    "two_site_check": "validation.two_site_check",
    "uncertainty": "study.uncertainty",
    "whole_runs": "validation.whole_runs",
    "with_changes": "scenario.loading",
}
__all__ = ["AnswerWarning", "InputError", "RunError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clusterbook' has no attribute {name!r}")
    return getattr(import_module(f"clusterbook.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
