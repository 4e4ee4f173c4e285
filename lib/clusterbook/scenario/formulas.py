"""The formulas that a scenario can replace, and the check of a reader's own."""

import inspect
import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from clusterbook import models
from clusterbook.errors import InputError, suggest
from clusterbook.record import COMPILED, FORMULAS, Replacement


@cache
def all_formulas() -> dict[str, Callable[..., Any]]:
    for module in pkgutil.walk_packages(models.__path__, f"{models.__name__}."):
        import_module(module.name)
    return FORMULAS


def find_formula(name: str) -> Callable[..., Any]:
    known = all_formulas()
    if name in COMPILED:
        raise InputError(
            f"{name} is part of a compiled simulation, so it cannot be replaced. Replace a formula of the closed form: "
            "`explain` lists them."
        )
    if name not in known:
        raise InputError(f"{str(name)[:60]!r} is not a formula. {suggest(str(name), known)}")
    return known[name]


def replacement(name: str, theirs: Callable[..., Any], restates_ours: bool) -> Replacement:
    """A function that can be called in place of ours. Any other is refused."""
    ours = find_formula(name)
    differs = not restates_ours and theirs is not ours
    arguments = list(inspect.signature(ours).parameters)
    wanted = f"{name} needs a function of ({', '.join(arguments)})"
    if not callable(theirs):
        raise InputError(f"{wanted}, not {str(theirs)[:60]}.")
    try:
        signature = inspect.signature(theirs, follow_wrapped=False)
        if by_name := signature.parameters.keys() >= set(arguments):
            signature.bind(**dict.fromkeys(arguments))
        else:
            signature.bind(*arguments)
    except (TypeError, ValueError):
        raise InputError(f"{wanted}. Give yours the same arguments.") from None
    return Replacement(theirs, differs, by_name)
