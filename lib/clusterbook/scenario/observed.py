"""An observation stays with the inputs under which it was made.

A value that is worked back from one, such as a dataset's size from the wait for its copy, must not move when a what-if
changes the link. So a scenario keeps, for each key marked `observed`, its entries as they stood when that was stated.
"""

from functools import cache

import numpy as np

from clusterbook.scenario.layers import Entries, defaults
from clusterbook.scenario.schema import Key, schema

Observed = dict[str, Entries]  # by the observed key


@cache
def _observed_keys() -> list[Key]:
    return [key for key in schema().values() if key.observed]


def in_defaults() -> Observed:
    return {key.name: defaults() for key in _observed_keys()}


def after_layer(observed: Observed, layer: Entries, entries: Entries) -> Observed:
    """What is kept once `layer` has been laid, and has given these `entries`.

    To state the observation, or to ask for a value to be worked back from it, starts afresh. A fitted value says what
    really was, so it joins what is kept. Any other change is a what-if.
    """
    fitted = {name: entry for name, entry in layer.items() if entry.origin == "fitted"}
    if fitted:
        observed = {name: kept | fitted for name, kept in observed.items()}
    for key in _observed_keys():
        if key.name in layer or any(np.isnan(layer[name].value).any() for name in key.works_back if name in layer):
            observed = observed | {key.name: entries}
    return observed


def after_sampling(observed: Observed, entries: Entries, samples: Entries) -> Observed:
    """A sample of an input that no what-if has changed is a sample of what it really was."""
    return {
        name: kept | {key: sample for key, sample in samples.items() if kept[key] is entries[key]}
        for name, kept in observed.items()
    }
