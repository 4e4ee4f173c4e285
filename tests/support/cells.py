"""Runs cells in this process, magics included, which saves a kernel's start each time."""

import html
import io
import json
import re
from base64 import b64decode

import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from clusterbook.display import prose


def fresh_shell():
    """IPython as it is once a notebook has imported clusterbook.display, with no names and no history."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.reset(new_session=False)
    del shell.user_ns["In"][1:]
    prose.register()
    return shell


def run_cells(*cells, **names):
    """What the cells show, as a dict by MIME type for each output. They start with these names alone."""
    shell = fresh_shell()
    shell.user_ns.update(names)
    with capture_output() as shown:
        for number, cell in enumerate(cells, 1):
            exec(compile(shell.transform_cell(cell), f"cell {number}", "exec"), shell.user_ns)
    return [output.data for output in shown.outputs]


def run_notebook(text, extends, values=None):
    """What a notebook shows, with these in place of its parameters cell."""
    code = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    cells = ["".join(cell["source"]) for cell in code if "parameters" not in cell["metadata"].get("tags", [])]
    return run_cells(*cells, extends=extends, values=values or {})


def words(outputs):
    """The text that a reader sees in them."""
    pieces = [output.get("text/markdown") or output.get("text/html", "") for output in outputs]
    text = re.sub(r"<style>.*?</style>|<[^>]*>", " ", " ".join(pieces), flags=re.DOTALL)
    return " ".join(html.unescape(text).split())


def downloads(output):
    """A figure's files by name: the SVG as text, and the CSV as a table."""
    links = re.findall(r'download="([^"]*)" href="data:[^,]*,([^"]*)"', output["text/html"])
    texts = {name: b64decode(content).decode() for name, content in links}
    return {name: pd.read_csv(io.StringIO(text)) if name.endswith(".csv") else text for name, text in texts.items()}
