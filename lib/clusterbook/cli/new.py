"""`new`: start a workbook."""

from pathlib import Path
from typing import Annotated

import typer

from clusterbook import workbook


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    empty: Annotated[
        bool, typer.Option("--empty", help="Start with three short files, to check claims of your own choice.")
    ] = False,
) -> None:
    """Copy the notebooks and params to a folder, to edit. Commands that are run there use that copy."""
    workbook.copy_to(folder, empty)
    if empty:
        print(f"Made {folder / 'params'}. Put your claims in its claims.yaml, and run `clusterbook build` in {folder}.")
    else:
        print(f"Copied the notebooks and params to {folder}. There, run `clusterbook lab` or `clusterbook build`.")
