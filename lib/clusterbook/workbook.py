"""Where the notebooks and params are: in the user's copy if there is one, otherwise in the package."""

import os
import shutil
from pathlib import Path

from clusterbook.errors import InputError

PACKAGE = Path(__file__).parent
SHIPPED = PACKAGE / "workbook" if (PACKAGE / "workbook").is_dir() else PACKAGE.parents[1]
FOLDERS = ("notebooks", "params")
DEFAULT = "default"  # in place of a scenario's name: the one that params/workbook.yaml names


def own_copy() -> Path | None:
    """The nearest workbook at or above the working directory, unless CLUSTERBOOK_HOME names one."""
    if named := os.environ.get("CLUSTERBOOK_HOME"):
        return Path(named)
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / "params/claims.yaml").is_file()), None)


def home() -> Path:
    """The folder that holds the notebooks and params in use."""
    return own_copy() or SHIPPED


def params(folder: str = "") -> dict[str, Path]:
    """The YAML files of a folder under params/, by name. The user's copy adds to the shipped ones, and wins."""
    found = {path.stem: path for root in (SHIPPED, home()) for path in (root / "params" / folder).glob("*.yaml")}
    return dict(sorted(found.items()))


def measured(name: str) -> Path:
    """A file of published measurements."""
    own = home() / "params/measured" / name
    return own if own.exists() else SHIPPED / "params/measured" / name


def copy_to(target: Path, empty: bool = False) -> None:
    """Start a workbook for the user to edit. Nothing that exists is overwritten."""
    folders = {"params": PACKAGE / "pages/empty"} if empty else {name: SHIPPED / name for name in FOLDERS}
    for folder in folders:
        if os.path.lexists(target / folder):
            raise InputError(f"{target / folder} exists already, and nothing was copied. Choose a new folder.")
    try:
        for folder, source in folders.items():
            skip = shutil.ignore_patterns(".*", "__pycache__")
            shutil.copytree(source, target / folder, ignore=skip, copy_function=shutil.copyfile)
    except OSError as error:
        raise InputError(f"{target}: cannot be written ({error.strerror}). Choose another folder.") from None
