"""The decorator of every loop that is compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit

from clusterbook.record import COMPILED


def kernel(function: Callable[..., Any]) -> Any:
    """The function compiled by numba. It releases the GIL, and divides by zero as numpy does.

    The machine code is kept on disk for the next process. Where no folder can be written, each compiles its own.
    """
    COMPILED.add(function.__name__)
    try:
        return njit(function, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # numba found no place for its cache
        return njit(function, nogil=True, error_model="numpy")
