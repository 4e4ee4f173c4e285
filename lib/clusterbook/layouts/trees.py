"""Nested named tuples, such as a problem, whose numbers may be arrays."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np


def pick(tree: Any, positions: np.ndarray | slice | int) -> Any:
    """The same tuples, with every array cut down to these positions."""
    return map_leaves(lambda leaf: leaf[positions] if is_array(leaf) else leaf, tree)


def joined(trees: list[Any]) -> Any:
    """Tuples of the same kinds that hold only arrays, end to end."""
    if len(trees) == 1:
        return trees[0]
    if not isinstance(trees[0], tuple):
        return np.concatenate(trees)
    return type(trees[0])(*(joined(list(branches)) for branches in zip(*trees, strict=True)))


def is_array(leaf: Any) -> bool:
    return isinstance(leaf, np.ndarray) and leaf.ndim > 0


def arrays_in(tree: tuple[Any, ...]) -> Iterator[np.ndarray]:
    """Every array in nested tuples."""
    for branch in tree:
        if isinstance(branch, tuple):
            yield from arrays_in(branch)
        elif is_array(branch):
            yield branch


def map_leaves(function: Callable[[Any], Any], tree: Any) -> Any:
    """Nested tuples of the same kinds, with a function applied to every value."""
    if not isinstance(tree, tuple):
        return function(tree)
    branches = [map_leaves(function, each) if isinstance(each, tuple) else function(each) for each in tree]
    return type(tree)(*branches) if hasattr(tree, "_fields") else tuple(branches)
