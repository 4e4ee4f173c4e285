"""params/workbook.yaml: what a workbook is about. It is read, like the ledger, into checked rows."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from clusterbook import workbook
from clusterbook.errors import InputError, suggest
from clusterbook.scenario.yaml_file import read_yaml

Row = TypeVar("Row", bound=BaseModel)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str = "Do the claims hold?"
    introduction: str = ""  # Markdown, under the title of the index
    more: str = ""  # Markdown, under the headline claims
    scenario: str = "h100-cluster"  # what claims are about, and what a question takes if it is given none
    claimants: dict[str, str] = {}  # full names, for a ledger that uses short ones


def settings(path: Path | None = None) -> Settings:
    """Those of the workbook in use, unless a file is given."""
    path = path or workbook.params()["workbook"]
    found = checked_row(Settings, read_yaml(path) or {}, str(path))
    if found.scenario.lower().endswith((".yaml", ".yml")):
        return found.model_copy(update={"scenario": str(path.parent / found.scenario)})
    return found


def checked_row(kind: type[Row], fields: Any, place: str) -> Row:
    """The fields as a `kind`, or one message on the first that is wrong."""
    if not isinstance(fields, dict):
        raise InputError(f"{place}: write `field: value` lines. The fields are {', '.join(kind.model_fields)}.")
    try:
        return kind.model_validate({name: value for name, value in fields.items() if value is not None})
    except ValidationError as errors:
        error = errors.errors()[0]
        field = "".join(map(str, error["loc"][:1]))
        problem = error["msg"].removeprefix("Value error, ") + "."
        if error["type"] == "extra_forbidden":
            problem = f"there is no such field. {suggest(field, kind.model_fields)}"
        raise InputError(f"{place}: {field and field + ': '}{problem}") from None
