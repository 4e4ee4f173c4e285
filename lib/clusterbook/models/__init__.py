"""Pure functions over SI floats and arrays. They know nothing of scenarios, files or plots.

Each annotation, such as `Seconds` or `Watts`, gives a unit (see `quantities`), and a `Fraction` runs from 0 to 1. A
docstring gives the equation, with the range and the source where there is one. docs/models/ has the checks.
`with_formulas` can replace any `@formula`, but no `@kernel`, which is a loop that numba compiles (see `compiled`).

    hardware   what one GPU's peak figures allow. Start at `roofline`
    fabric     switches, links and collective operations. Start at `clos` and `collectives`
    training   the time and memory of a step, its batch, and the losses of a run. Start at `step` and `waterfall`
    storage    the wait for data and for checkpoints. Start at `latency` and `tiers`
    failure    faults, spares, the time that survives them, and its spread. Start at `goodput` and `spares`
    power      what a site draws, and how that swings. Start at `draw` and `budget`
    cost       buying, owning and renting. Start at `capital`

The search for the fastest layout is not a model. It is in `clusterbook.layouts`.
"""
