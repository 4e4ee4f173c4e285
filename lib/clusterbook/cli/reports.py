"""`build` and `report`: notebooks to HTML."""

import hashlib
import json
import re
import time
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from clusterbook import workbook
from clusterbook.cli.common import Cases, Scheduler, Set, With, Workers, changes, exit_code, printed_warnings, warn
from clusterbook.errors import InputError, RunError
from clusterbook.publish.notebooks import Notebook, find_notebook, report_notebooks
from clusterbook.publish.orders import Order, cases_on, new_case, own_case, require_parameters_cell
from clusterbook.questions import NAMES, find_question
from clusterbook.scenario import Scenario, load
from clusterbook.scenario.caveats import doubts_about_inputs, unread_inputs
from clusterbook.scenario.loading import DEFAULT
from clusterbook.scenario.stated import joined
from clusterbook.study.batch import Pool
from clusterbook.study.cases import Case
from clusterbook.study.ledger import check_claim, ledger, shipped_ledger
from clusterbook.tables.table import counted

MAX_REPORTS = 1000
Outcomes = dict[Order, Any]  # each order's JSON record, or its error
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write. The default is under reports/runs/.")]
Timeout = Annotated[int, typer.Option(min=1, metavar="SECONDS", help="How long one cell may run.")]


def build(
    scenario: Annotated[
        str | None, typer.Argument(metavar="[SCENARIO]", help="Without one, each notebook's own parameters stand.")
    ] = None,
    out: Out = None,
    changed: Annotated[
        bool, typer.Option("--changed", help="Keep each shipped report whose inputs, data and code are as they were.")
    ] = False,
    timeout: Timeout = 600,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Build every report, the index and claims.json. With no arguments, into reports/."""
    from clusterbook.publish.freshness import Stamps

    given, notebooks = new_case(scenario, {}) if scenario else None, report_notebooks()
    _check_ledger(notebooks)
    if given:
        _check(given, list(notebooks))
    folder = _usable(out or (_runs(given.name) if given else _reports()))
    orders = [Order(each, _case_in_build(each, given, timeout), folder) for each in notebooks.values()]
    _refuse_to_replace_notebooks(orders)

    stamps = Stamps(folder, orders)
    kept = {order: json.loads(order.path("json").read_bytes()) for order in orders if changed and stamps.fresh(order)}
    if kept:
        warn(f"Keeping {counted(len(kept), 'report')} that nothing has changed")
    stale = [order for order in orders if order not in kept]
    built = _publish(stale, Pool(workers, scheduler), timeout, resume_edited=False)
    outcomes = {order: (kept | built)[order] for order in orders}
    if stale or not (changed and stamps.index_is_fresh()):
        from clusterbook.publish.index import write_index

        write_index(folder, given.name if given else load().name, list(outcomes.items()))
        made_here = kept if scheduler else outcomes  # what a worker on another machine read cannot be checked
        stamps.save(order for order in made_here if not isinstance(outcomes[order], Exception))
    if given:
        _warn_of_inputs(given, outcomes)
    _finish(folder / "index.html", outcomes)


def report(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A report, as `clusterbook list` shows them, or a .ipynb file.")
    ],
    scenarios: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCENARIO]...",
            help="Names or .yaml files. Without one, the notebook's own stands. my-run also takes logs.",
        ),
    ] = None,
    with_: With = None,
    set_: Set = None,
    cases: Cases = None,
    out: Out = None,
    timeout: Timeout = 600,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Build one report. On several scenarios, or on --cases, write a folder each and an index that compares them."""
    scenarios, with_, values = scenarios or [], with_ or [], changes(set_)
    if Path(name).stem == "my-run" and (logs := [each for each in scenarios if _is_log(each)]):
        scenarios, values = [each for each in scenarios if each not in logs], values | {"job.logs": logs}
    if cases and len(scenarios) > 1:
        raise InputError("--cases takes one base scenario. Name others in the table's scenario column.")
    notebook = find_notebook(name)
    if scenarios or with_ or values or cases:
        require_parameters_cell(notebook)
    table = [new_case(joined(base, with_), values) for base in scenarios]
    table = table or [own_case(notebook, values, timeout, with_)]
    base = table[0]
    if cases:
        with printed_warnings():
            table = cases_on(base, cases, values, with_)
    if len(table) > MAX_REPORTS:
        raise InputError(f"{len(table):,} cases are past the limit of {MAX_REPORTS:,} reports. Use calc for more.")
    for index, case in enumerate(table):
        try:
            _check(case, [notebook.name])
        except InputError as error:
            if not cases:
                raise
            table[index] = replace(case, scenario=error)

    several = bool(cases) or len(table) > 1
    label = f"{notebook.name}-{cases.stem if cases else 'compared'}" if several else base.name
    compared = [*scenarios, *with_] if len(scenarios) > 1 or (several and with_) else None
    folder = _usable(out or _runs(label, base.values, compared))
    folders = [folder / each for each in _folder_names(table)] if several else [folder]
    orders = [Order(notebook, case, each) for case, each in zip(table, folders, strict=True)]
    _refuse_to_replace_notebooks(orders)
    outcomes = _publish(orders, Pool(workers, scheduler), timeout, resume_edited=True)
    if several:
        from clusterbook.publish.comparison import write_comparison

        write_comparison(folder, list(outcomes.items()))
    for warning in dict.fromkeys(warning for record in _records(outcomes) for warning in record["warnings"]):
        warn(f"warning: {warning}")
    _finish(folder / ("index.html" if several else f"{notebook.name}.html"), outcomes)


def _is_log(argument: str) -> bool:
    path = Path(argument)
    return path.suffix.lower() not in (".yaml", ".yml") and (path.is_file() or bool(path.suffix))


def _check_ledger(notebooks: Collection[str]) -> None:
    if not notebooks:
        raise InputError(f"There is nothing to build. Add a claim to {workbook.params()['claims']}, or a notebook.")
    try:
        load()
    except InputError as error:
        raise InputError(f"{workbook.params()['workbook']}: {error}") from None
    shipped = shipped_ledger()
    for claim in ledger().values():
        check_claim(claim)
        if claim.report not in notebooks and claim.id not in shipped:
            warn(f"warning: {claim.id} is left out, since there is no {claim.report}.ipynb. Delete its `report` line.")


def _case_in_build(notebook: Notebook, given: Case | None, timeout: int) -> Case:
    """The case that a notebook runs on. One that has none it can run on fails alone, and the others still build."""
    try:
        if notebook.name in ("index", "claims"):
            raise InputError(f"{notebook.name}.ipynb would replace the site's own {notebook.name} file. Rename it.")
        if not given and notebook.folder != (workbook.home() / "notebooks").resolve():
            return new_case(DEFAULT, {})  # a shipped notebook, which is here to work out this workbook's claims
        if not given:
            return own_case(notebook, {}, timeout)
        require_parameters_cell(notebook)
    except (InputError, RunError) as error:
        return Case(given.name if given else notebook.name, DEFAULT, {}, error, {})  # type: ignore[arg-type]
    return given


def _check(case: Case, reports: Sequence[str]) -> None:
    """Values that contradict each other are found by a question, so ask the quick ones before any kernel starts."""
    for name in reports:
        if isinstance(case.scenario, Scenario) and name in NAMES and find_question(name).broadcasts:
            find_question(name).answer(case.scenario)


def _refuse_to_replace_notebooks(orders: Sequence[Order]) -> None:
    for order in orders:
        if order.folder.resolve() == order.notebook.folder.resolve():
            raise InputError(f"{order.path('ipynb')} would be replaced by its executed copy. Choose another --out.")


def _warn_of_inputs(case: Case, outcomes: Outcomes) -> None:
    """Each page has its own warnings. Here only what concerns them all: doubtful fits, and values that none read."""
    if isinstance(case.scenario, Scenario) and len(records := _records(outcomes)) == len(outcomes):
        read = {key for record in records for key in record["inputs"]}
        for warning in [*doubts_about_inputs(case.scenario, read), *unread_inputs("The build", case.scenario, read)]:
            warn(f"warning: {warning}")


def _records(outcomes: Outcomes) -> list[dict[str, Any]]:
    return [outcome for outcome in outcomes.values() if isinstance(outcome, dict)]


def _reports() -> Path:
    own = workbook.own_copy()
    return own / "reports" if own and own != Path.cwd() else Path("reports")


def _runs(label: str, *variant: Any) -> Path:
    """Runs that differ in more than their label get folders of their own."""
    suffix = "-" + hashlib.sha256(repr(variant).encode()).hexdigest()[:6] if any(variant) else ""
    return _reports() / "runs" / (_slug(label) + suffix)


def _slug(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:60] or "case"


def _folder_names(cases: Sequence[Case]) -> list[str]:
    taken = {"index.html": "index.html"}
    for case in cases:
        name = _slug(case.name)
        numbered = (name if number == 1 else f"{name}-{number}" for number in range(1, len(cases) + 2))
        name = next(each for each in numbered if each.lower() not in taken)
        taken[name.lower()] = name
    return list(taken.values())[1:]


def _usable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder ({error.strerror}). Choose another with --out.") from None
    return folder


def _publish(orders: Sequence[Order], pool: Pool, timeout: int, resume_edited: bool) -> Outcomes:
    if not orders:
        return {}
    from clusterbook.publish.reports import publish

    outcomes, start = {}, time.monotonic()
    warn(f"Building {counted(len(orders), 'report')}")
    with closing(publish(orders, pool, timeout, resume_edited)) as finished:
        for index, outcome in finished:
            order = orders[index]
            outcomes[order] = outcome
            state = f"error: {outcome}" if isinstance(outcome, Exception) else f"{time.monotonic() - start:.0f} s"
            warn(f"[{len(outcomes)}/{len(orders)}] {order.notebook.name}, {order.case.name}: {state}")
    return {order: outcomes[order] for order in orders}


def _finish(page: Path, outcomes: Outcomes) -> NoReturn:
    """Print the page to open, and exit."""
    if _records(outcomes):
        print(page)
    raise typer.Exit(exit_code([outcome for outcome in outcomes.values() if isinstance(outcome, Exception)]))
