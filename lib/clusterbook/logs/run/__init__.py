"""Training logs: how a run has gone, from the lines that it printed.

trainers   what each trainer prints, as data    text       a text file, in flat memory
table      a table of step and time             events     TensorBoard's event files
clock      kinds of clock                       log        what every format is read into
checks     what a log says twice must agree     runs       files -> separate experiments
pace       the undisturbed time of a step       restarts   where a run was started again, and why
account    where its time went                  fit        findings
figures    numbers from many lines at once
values     scenario values: saves and speed     stops      scenario values: stops, and the goodput given back
"""
