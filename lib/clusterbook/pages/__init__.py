"""The HTML templates that notebooks and published pages share. They escape all text."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from clusterbook.scenario.settings import settings
from clusterbook.study.judgement import EVIDENCE, VERDICTS

FOLDER = Path(__file__).parent
PART = "clusterbook"  # in the metadata of an output, it says which part of a report that is
TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.globals.update(EVIDENCE=EVIDENCE, VERDICTS=VERDICTS, name_of=lambda by: settings().claimants.get(by, by))


def part(name: str, *arguments: Any) -> str:
    """One macro of parts.html.j2, rendered."""
    return str(getattr(TEMPLATES.get_template("parts.html.j2").module, name)(*arguments))
