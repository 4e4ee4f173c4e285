"""The HTML templates that notebooks and published pages share. They escape all text."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from clusterbook.scenario.settings import settings
from clusterbook.study.judgement import EVIDENCE, VERDICTS

FOLDER = Path(__file__).parent
PART = "clusterbook"  # in the metadata of an output, it says which part of a report that is


def embedded(content: str | bytes, kind: str = "image/svg+xml") -> str:
    """An address that holds the file itself."""
    data = content.encode() if isinstance(content, str) else content
    return f"data:{kind};base64,{b64encode(data).decode()}"


TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.globals.update(EVIDENCE=EVIDENCE, VERDICTS=VERDICTS, name_of=lambda by: settings().claimants.get(by, by))
TEMPLATES.filters["embedded"] = embedded


def part(name: str, *arguments: Any) -> str:
    """One macro of parts.html.j2, rendered."""
    return str(getattr(TEMPLATES.get_template("parts.html.j2").module, name)(*arguments))
