"""Diagrams of spares, of a fault, and of a tray's life."""

import math

from clusterbook.cluster.jobs import job_sizes, largest_job
from clusterbook.cluster.recovery import job
from clusterbook.cluster.sizing import slice_gpus
from clusterbook.display.diagrams.facts import Facts, amount, counted, stated
from clusterbook.display.diagrams.panel import (
    GAP,
    INK,
    INNER,
    LOST,
    MARGIN,
    MOST_SQUARES,
    PLAIN,
    SPARE,
    STORE,
    WORK,
    Diagram,
    Panel,
    Part,
)
from clusterbook.scenario import Scenario

DAY = 86_400
WIDEST_TRAY = 16  # GPUs that can be drawn in a row


def domain(s: Scenario) -> Diagram:
    spares = Facts("spares", s)
    gpus, tray = int(s["hardware.domain_gpus"]), int(s["hardware.tray_gpus"])
    active = active_in_a_domain(s)
    one = Panel(f"One domain: {counted(gpus, 'GPU')} in {counted(math.ceil(gpus / tray), 'tray')}")
    if gpus <= MOST_SQUARES and tray <= WIDEST_TRAY:
        bottom = _trays(one, gpus, tray, active)
    else:
        bottom = one.squares([(WORK, active), (SPARE, gpus - active)], "GPUs", one.start)
    bottom = one.key([(WORK, f"{active:,} at work"), (SPARE, f"{gpus - active:,} spare")], bottom)
    one.note(f"A fault takes one tray of {counted(tray, 'GPU')} out, for {stated(s, 'failures.repair')}.", bottom)

    needed = spares["domains_needed"]
    reserve = spares["domains"] - needed
    fleet = Panel(f"Installed: {counted(spares['domains'], 'domain')}")
    bottom = fleet.squares([(WORK, needed), (SPARE, reserve)], "domains", fleet.start)
    bottom = fleet.key([(WORK, f"{needed:,.0f} at work"), (SPARE, f"{reserve:,.0f} in reserve")], bottom)
    fleet.note(f"There are enough healthy ones for {spares.text('availability')} of the time.", bottom)
    share, installed = spares.text("overhead_of_provisioned"), spares.text("gpus_provisioned")
    return Diagram(f"Of the {installed} GPUs installed, {share} are spares", [one, fleet])


def active_in_a_domain(s: Scenario) -> int:
    """The slice, or the largest job if that is smaller."""
    _, largest = job_sizes(s)[0]
    return round(min(float(slice_gpus(s)), float(largest)))


def _trays(panel: Panel, gpus: int, tray: int, active: int) -> float:
    """Each tray as a frame around its GPUs, as large as fits."""
    trays, frame, space = math.ceil(gpus / tray), 3, 5
    for pitch in range(36, 4, -1):
        width, height = tray * pitch + 2 * frame, pitch + 2 * frame
        columns = (INNER + space) // (width + space)
        if columns and math.ceil(trays / columns) * (height + space) <= 150:
            break
    for gpu in range(gpus):
        number, slot = divmod(gpu, tray)
        row, column = divmod(number, columns)
        left, top = MARGIN + column * (width + space), panel.start + row * (height + space)
        if slot == 0:
            panel.rectangle(left, top, width, height, PLAIN.pale, PLAIN.strong)
        tone = WORK if gpu < active else SPARE
        panel.rectangle(left + frame + slot * pitch + 1, top + frame + 1, pitch - 2, pitch - 2, tone.strong)
    return panel.height


def fault(s: Scenario) -> Diagram:
    dropping = s.with_si({"recovery.paft": True})
    without, with_paft = Facts("goodput", s.with_si({"recovery.paft": False})), Facts("goodput", dropping)
    plan = job(largest_job(dropping))
    redone, recovery = without["interval"] / 2, without["recovery"]
    stall, rejoin = float(plan.stall), float(plan.rejoin)
    lead_in = 0.2 * (redone + max(recovery, stall, rejoin))
    moment = lead_in + redone
    full = 1.2 * (moment + max(recovery, stall, rejoin))
    yours = {bool(s["recovery.paft"]): " (this scenario)"}

    whole = Panel(f"Without PAFT{yours.get(False, '')}")
    top = _fault_marker(whole, moment / full)
    bottom = whole.timeline([(WORK, lead_in), (SPARE, redone), (LOST, recovery)], top, full)
    bottom = whole.text("The whole job", bottom + 2)
    meanings = [
        (WORK, "Training"),
        (SPARE, f"Work to redo, back to the last checkpoint; one is taken every {without.text('interval')}"),
        (LOST, f"Detect, restart and load: {without.text('recovery')}"),
    ]
    whole.note(f"Over all faults and stops, goodput is {without.text('goodput')}.", whole.key(meanings, bottom))

    gpus = float(largest_job(s)["job.gpus"])
    hit = gpus / float(plan.replicas)
    split = Panel(f"With PAFT{yours.get(True, '')}")
    top = _fault_marker(split, moment / full)
    bottom = split.timeline([(WORK, moment), (LOST, rejoin)], top, full)
    bottom = split.text(f"The part that is dropped: {counted(hit, 'GPU')}", bottom + 2)
    bottom = split.timeline([(WORK, moment), (PLAIN, stall)], bottom + 4, full)
    bottom = split.text(f"The other {counted(gpus - hit, 'GPU')}", bottom + 2)
    meanings = [(LOST, f"Restart and rejoin: {amount(rejoin, 's')}"), (PLAIN, f"Regroup: {amount(stall, 's')}")]
    split.note(f"Over all faults and stops, goodput is {with_paft.text('goodput')}.", split.key(meanings, bottom))
    return Diagram("One fault, with and without dropping the part of the job that it hits (PAFT)", [whole, split])


def _fault_marker(panel: Panel, share_of_width: float) -> float:
    x = MARGIN + INNER * share_of_width
    bottom = panel.text("Fault", panel.start, x, anchor="middle")
    panel.arrow((x, bottom), (x, bottom + 12), INK)
    return bottom + 12


def interruptions(s: Scenario) -> Diagram:
    rates = Facts("interruptions", s)
    gpus = float(largest_job(s)["job.gpus"])
    lockstep = Panel(f"One job: {counted(gpus, 'GPU')} in lockstep")
    bottom = lockstep.squares([(WORK, gpus - 1), (LOST, 1)], "GPUs", lockstep.start, height=110)
    lockstep.key([(LOST, "A fault on any one GPU interrupts them all")], bottom)

    now = DAY / rates["job_mtbi"]
    scale = now / rates["per_8k_gpu_day"]
    counts = {
        "At the baseline": scale * rates["baseline"],
        "In this scenario": now,
        "At the target": scale * s["failures.target_per_8k_gpu_day"],
    }
    days = Panel("Interruptions in one day of that job")
    bottom = days.start
    for name, count in counts.items():
        bottom = _day(days, count, days.text(f"{name}: {amount(count, 'number')}", bottom) + 2) + 8
    days.note("Each line is one interruption. Real ones come at random, not evenly.", bottom - 8)
    return Diagram(f"The job is interrupted every {rates.text('job_mtbi')}", [lockstep, days])


def _day(panel: Panel, interruptions: float, top: float) -> float:
    """A day of work, with a line for each interruption. Lines that are too many to tell apart fill it."""
    crowded = interruptions > INNER / 2
    day = panel.rectangle(MARGIN, top, INNER, 22, LOST.strong if crowded else WORK.pale)
    for number in range(0 if crowded else round(interruptions)):
        x = MARGIN + INNER * (number + 0.5) / round(interruptions)
        panel.line((x, day.top), (x, day.bottom), colour=LOST.strong, weight=1.6)
    return day.bottom


def tray_life(s: Scenario) -> Diagram:
    fleet = Facts("fleet", s)
    arrival = Part("New trays", f"{stated(s, 'failures.weak_share')} are weak")
    burn_in = Part("Burn-in", f"{stated(s, 'failures.burn_in')} of stress", SPARE)
    screening = Part("Telemetry", f"flags {stated(s, 'failures.weak_flagged')} of the weak trays left", SPARE)
    service = Part("In service", f"a weak tray fails {stated(s, 'failures.weak_factor')} times as often", WORK)
    repair = Part("Repair", f"takes {stated(s, 'failures.repair')}", LOST)
    strikes = s["failures.retire_after"]
    retired = Part("Retired", f"after {counted(strikes, 'fault')}" if math.isfinite(strikes) else "never, for faults")

    life = Panel("From delivery to retirement")
    new, stressed = life.row([arrival, burn_in], life.start)
    serving, watched = life.row([service, screening], new.bottom + GAP)
    mended, gone = life.row([repair, retired], serving.bottom + GAP)
    life.across(new, stressed)
    life.down(stressed, watched)
    life.arrow((watched.left, watched.middle), (serving.right, watched.middle))
    life.arrow((serving.centre - 12, serving.bottom), (serving.centre - 12, mended.top))
    life.arrow((serving.centre + 12, mended.top), (serving.centre + 12, serving.bottom))
    life.across(mended, gone)

    caught = round(100 * fleet["weak_caught"])
    weak = Panel("Of every 100 weak trays")
    bottom = weak.squares([(STORE, caught), (LOST, 100 - caught)], "trays", weak.start, height=90)
    bottom = weak.key([(STORE, f"{caught} are caught first"), (LOST, f"{100 - caught} reach a job")], bottom)
    weak.note(f"Faults to expect from all that reach a job: {fleet.text('weak_faults')}.", bottom)
    return Diagram(f"Screening removes {fleet.text('weak_caught')} of weak trays before a job meets them", [life, weak])
