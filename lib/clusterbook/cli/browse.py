"""`list`, `show` and `lab`: finding your way around the workbook."""

import os
import re
import sys
import sysconfig
from pathlib import Path
from typing import Annotated

import typer

from clusterbook import workbook
from clusterbook.cli.common import (
    Json,
    ScenarioName,
    Set,
    With,
    print_frame,
    print_json,
    print_table,
    scenario_with,
    warn,
)
from clusterbook.questions import NAMES, find_question
from clusterbook.scenario import schema, shipped
from clusterbook.scenario.layers import CHANGES
from clusterbook.scenario.schema import SECTIONS
from clusterbook.scenario.stated import DEFAULTS_ALONE
from clusterbook.study.contents import CHANGE, list_keys, list_questions, list_results, search
from clusterbook.study.records import describe_inputs
from clusterbook.workbook import DEFAULT

START = Path("notebooks/start.ipynb")


def list_(
    topic: Annotated[
        str | None,
        typer.Argument(metavar="[TOPIC]", help="keys, changes, a question, a section, or words to search for."),
    ] = None,
) -> None:
    """List the reports, questions, scenarios, changes and main keys; or a question's results and keys; or search."""
    if topic is None:
        _list_everything()
    elif topic in ("keys", "main"):
        _list_main_keys()
    elif topic == "changes":
        _list_changes()
    else:
        _list_topic(topic)


def _list_topic(topic: str) -> None:
    name, found = topic.replace("-", "_"), search(topic)
    has_keys = name in (*NAMES, *SECTIONS)
    if name in NAMES:
        print_frame(list_results(name), find_question(name).summary)
    if has_keys:
        found = found[found.kind == CHANGE]
    if not found.empty:
        print_frame(found)
    if has_keys or found.empty:  # `list_keys` refuses an unknown word, and suggests a topic
        print_frame(list_keys(name)[["takes", "meaning"]])


def _list_everything() -> None:
    from clusterbook.publish.notebooks import known_reports

    print_table(["report", ""], [(name, notebook.title) for name, notebook in known_reports().items()])
    print_frame(list_questions())
    print_table(["scenario", ""], shipped().items())
    _list_changes()
    for key in schema().values():
        if key.catalog:
            print_table([key.name, ""], shipped(f"catalog/{key.catalog}").items())
    _list_main_keys()


def _list_changes() -> None:
    print_table([CHANGE, ""], shipped(CHANGES).items())


def _list_main_keys() -> None:
    main = list_keys("main", DEFAULTS_ALONE)[["value", "meaning"]].rename(columns={"value": "default"})
    print_frame(main, f"The keys to state first. The other {len(schema()) - len(main)} can keep their defaults.")
    print(f"`clusterbook list TOPIC` shows the keys of a question or of a section: {', '.join(SECTIONS)}.")
    print("Any other word is searched for.")


def show(scenario: ScenarioName = DEFAULT, with_: With = None, set_: Set = None, as_json: Json = False) -> None:
    """Show every value of a scenario, with its origin."""
    resolved = scenario_with(scenario, set_, with_)
    if as_json:
        print_json(describe_inputs(resolved, schema()))
        return
    rows = [(key, entry.text, entry.range_text, entry.origin, entry.reason) for key, entry in resolved.entries.items()]
    print_table(["key", "value", "range", "origin", "why"], rows)


def lab(context: typer.Context) -> None:
    """Open the workbook in JupyterLab. Further options are passed on to it."""
    own = workbook.own_copy()
    folder = own or Path("clusterbook-workbook")
    if not own and not (folder / "notebooks").exists():
        workbook.copy_to(folder)
        warn(f"There is no workbook here, so the notebooks and params were copied to {folder}.")
    os.chdir(folder)
    environment = os.environ | {
        "JUPYTER_PREFER_ENV_PATH": "1",  # this Python's kernel, before any of the user's
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),  # for terminals and ! cells
    }
    command = [sys.executable, "-m", "jupyterlab", *context.args, *_lab_options(context.args)]
    os.execve(sys.executable, command, environment)


def _lab_options(given: list[str]) -> list[str]:
    """Our options for JupyterLab, where the user's own leave room for them."""
    options = []
    chose_a_place = any(
        Path(word).exists() or re.match(r"--.*(notebook.dir|root_dir|default_url)", word) for word in given
    )
    if START.is_file() and not chose_a_place:
        options.append(f"--LabApp.default_url=/lab/tree/{START.as_posix()}")
    if os.name == "posix" and not sys.stdout.isatty() and "terminado_settings" not in " ".join(given):
        # Started from no terminal, JupyterLab would run login shells, whose profile may reset PATH.
        shell = {"shell_command": [os.environ.get("SHELL", "sh")]}
        options.append(f"--ServerApp.terminado_settings={shell!r}")
    return options
