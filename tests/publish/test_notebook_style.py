"""The shipped notebooks are short, use public names alone, and say where each claim is worked out."""

import ast
import re
from statistics import median

import nbformat
import pytest

from clusterbook import Scenario
from clusterbook.display import Report
from clusterbook.study.ledger import ledger
from workbooks import ROOT

pytestmark = pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def python(path):
    return [cell.source for cell in cells(path, "code") if not cell.source.startswith(("%%say", "!"))]


def test_cells_are_short_and_hold_no_outputs(path):
    lengths = [len(cell.source.splitlines()) for cell in cells(path, "code")]
    assert median(lengths) <= 7
    assert median(len(source.splitlines()) for source in python(path)) <= 7
    assert max(lengths) <= 30
    assert not any(cell.outputs for cell in cells(path, "code"))


def test_imports_are_public(path):
    nodes = [node for source in python(path) for node in ast.walk(ast.parse(source))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    inner = {name for name in modules if name.startswith("clusterbook.") and name.split(".")[1] != "models"}
    assert inner <= {"clusterbook.display"}


def test_no_undocumented_method_is_called(path):
    used = {
        node.attr for source in python(path) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)
    }
    documented = set(re.findall(r"\w+", (ROOT / "docs/python.md").read_text()))
    assert used & {*vars(Scenario), *vars(Report), "entries", "stated"} <= documented


def test_an_assertion_says_what_differs(path):
    nodes = [node for source in python(path) for node in ast.walk(ast.parse(source))]
    assert [ast.unparse(node) for node in nodes if isinstance(node, ast.Assert) and not node.msg] == []


def test_prose_is_not_built_in_python(path):
    calls = [node for source in python(path) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    assert not {ast.unparse(call.func) for call in calls} & {"say", "report.answer", "report.lead"}


def test_each_claim_is_tagged_on_the_heading_that_works_it_out(path):
    headings = [cell for cell in cells(path, "markdown") if cell.source.startswith("#")]
    tags = [tag for cell in headings for tag in cell.metadata.get("tags", []) if tag.startswith("claim:")]
    assert sorted(tags) == sorted(f"claim:{key}" for key, claim in ledger().items() if claim.report == path.stem)


def test_no_formula_is_shown_only_to_be_checked_against_the_library(path):
    assert not any("equation(" in source and "assert " in source for source in python(path))
    assert not any(re.search(r"assert .*librar", source, re.DOTALL) for source in python(path))


def test_a_subject_calls_its_steps_before_it_asks_and_then_replaces_a_formula(path):
    if not any("report.verdicts(brief=True)" in source for source in python(path)):
        return
    code = "\n".join(python(path))
    imports = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.ImportFrom)]
    steps = [alias.name for node in imports if node.module.startswith("clusterbook.models") for alias in node.names]
    assert re.search(rf"\b({'|'.join(steps)})(\.\w+)?\(", code[: code.index("ask(")])
    assert "with_formulas(" in code
