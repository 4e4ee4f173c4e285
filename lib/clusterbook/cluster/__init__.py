"""What several questions need, worked out once. Start here to find where a quantity comes from.

Each module turns scenario keys into the arguments of `clusterbook.models`, which holds the equations. None imports a
question, and all take arrays as well as numbers. What is slow and asked for often is marked `@once`.

`jobs` cuts a scenario into its jobs, spare pools and platforms, and adds their results up. A question starts there,
because most other modules describe one job of `job.gpus`. `results` has the types in which a question answers.

One job

    sizing      its slice, domains and buildings, how often that hardware fails, and its weak trays
    links       port speeds, the delay and bandwidth between buildings, and the `fabric` that collectives find
    replicas    how it is cut into replicas that seldom synchronise, and what that costs
    job         its model, precision and GPUs, as the step model takes them
    batch       its batch, the critical batch, and what a token teaches
    layout      how it is split over the GPUs: what is stated, and the fastest choice of the rest
    checked     how far it lies outside the runs that check the step model
    logged      whether a logged speed or a metered draw is its own, or was measured on another
    step        `training_step`: its layout, step time, memory and tokens a second
    dataset     the size of its data, and the rate at which that reaches the region
    reads       its read rate, its readers and the time of one read
    caches      the share of reads that each cache serves
    storage     `data_wait`, and the time to save or load a checkpoint
    recovery    its interruptions, checkpoints and restarts
    supply      how often its spares run short
    slices      whether its layout fits a slice, and the speed that a rack's own supply allows

The whole site

    jobs        `jobs`, `platforms`, and the order: `installed_gpus`
    goodput     the share of wall time that each job keeps, and all of them
    disks       `stored`: the disks and flash behind the jobs
    equipment   the site's buildings, switches and optics, and the power of network and storage
    draw        what the mean GPU draws, and the rhythm of the jobs
    site        `whole_site`: cooling, the power budget, and the one cap on the GPUs
    run         `training_run`: all of the above joined into tokens a second and mean power
    interval    a real team's losses, and the 90% interval of that run's time
    odds        the chance that it ends in time, over the inputs' ranges and the luck of faults
    prices      the price of a GPU to buy or rent, from quotes or the catalogue
    cost        `capital`, and the cost of each second of owning it
"""
