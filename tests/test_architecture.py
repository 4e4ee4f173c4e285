"""Imports point down the list of layers, never up."""

import ast
import re

import pytest

import clusterbook
from clusterbook import display, workbook
from clusterbook.scenario import schema
from workbooks import ROOT

LAYERS = [
    "cli",
    "publish",
    "display",
    "pages",
    "validation",
    "planning",
    "study",
    "logs",
    "questions",
    "cluster",
    "tables",
    "scenario",
    "layouts",
    "workbook",
    "files",
    "record",
    "errors",
]
MODULES = {
    path: path.relative_to(workbook.PACKAGE).with_suffix("").parts
    for path in sorted(workbook.PACKAGE.rglob("*.py"))
    if path.parent != workbook.PACKAGE or not path.name.startswith("__")
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_layers_import_only_what_is_below_them():
    for path, (layer, *_) in MODULES.items():
        if layer != "models":
            used = {name[1] for name in imports(path) if name[0] == "clusterbook"}
            assert used <= {*LAYERS[LAYERS.index(layer) :], "models"}, path


def test_models_know_only_numbers_and_of_each_other_only_training_uses_fabric():
    for path, (layer, *rest) in MODULES.items():
        if layer == "models":
            allowed = {rest[0], "quantities", "compiled", *["fabric"] * (rest[0] == "training")}
            for name in imports(path):
                assert name[0] not in {"pathlib", "yaml", "matplotlib", "IPython", "xarray"}, path
                if name[0] == "clusterbook" and name[1] not in ("errors", "record"):
                    assert (name[1], name[2] in allowed) == ("models", True), path


def test_every_key_is_written_out_whole():
    sections = "|".join({key.partition(".")[0] for key in schema()})
    for path, (layer, *_) in MODULES.items():
        if layer in ("cluster", "questions", "logs", "study", "planning", "validation"):
            assert not re.findall(rf'f"(?:{sections})\.\w*\{{.*', path.read_text()), path


@pytest.mark.parametrize("module", [clusterbook, display])
def test_the_docs_name_the_public_api(module):
    documented = set(re.findall(r"`(\w+)", (ROOT / "docs/python.md").read_text()))
    assert set(module.__all__) <= documented
    assert all(hasattr(module, name) for name in module.__all__)
