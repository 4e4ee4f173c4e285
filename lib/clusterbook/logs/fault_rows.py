"""One fault log as rows of node, part, cause, start and end. A row is not yet an incident."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.logs import hostlists
from clusterbook.logs.forms.kernel import JOURNAL, KERNEL_LOG, NO_YEAR, NOT_FATAL
from clusterbook.logs.forms.kubernetes import KUBECTL_TABLE, KUBERNETES_EVENTS
from clusterbook.logs.forms.slurm import SINFO
from clusterbook.scenario import fmt
from clusterbook.tables import Notes, Reading, Table, Wanted, read_table
from clusterbook.tables.table import SUMMARY, each, matches, recode
from clusterbook.tables.times import DAY, add_times, durations, is_blank

WHEN = "(time(stamp)?|date(time)?|ts|at|on|since)?"
ROLES = {
    "node": "(node|host|server|machine)(name|id)? (node|host)list (instance|tray|device|asset|system)(name|id)? "
    "serial(number)? nodes|hosts",
    "start": f"(fault|failure|outage|down|time|date)?(start(ed|s)?|begin){WHEN} "
    f"(fail(ed|ure)?|fault|down|opened|created|detected|occurred|reported)(?=.){WHEN}(?<!downtime) "
    "(event)?(time(stamp)?|date(time)?) ts|when|from|day|opened|created|failed|down|detected (first|last)timestamp",
    "end": f"(fault|failure|outage|down|repair|time|date)?(end(ed|s)?|stop|finish(ed)?){WHEN} "
    f"(repaired|resolved|closed|restored|recover(ed|y)|fixed|returned|cleared){WHEN} "
    "(up|back(up|online|inservice)?)(at|on)?|to|until",
    "duration": "(repair|outage)?duration downtime repair(time)? m?ttr|timetorepair",
    "event": "event(type)? action|transition state|status type|kind",
    "cause": "(root)?cause reason (fault|failure|error)?(class|category) (fault|failure|error)(type|code)? component "
    "xid(code|error)? (event)?type desc(ription)?|message|summary",
    "part": "(gpu|device|part|component|slot|port|link|nic|disk|drive|dimm|psu|fan|module|fru)"
    "(id|index|idx|name|number|no|uuid|serial)? uuid|pci(bus)?(id|address)?|busid|bdf|serial(number|no)?|sn",
    "cluster": "cluster(name)?|site|datacent(er|re)",
    "planned": "(is)?(planned|scheduled|maintenance)",
    "installed": f"(install(ed|ation)?|deploy(ed|ment)?|commission(ed)?|inservice|inserted|firstseen){WHEN}",
    "user": "user(name)?",
}
FORMS = [KUBERNETES_EVENTS, KUBECTL_TABLE, JOURNAL, SINFO, KERNEL_LOG]
WANTED = Wanted(ROLES, [("node", "start")], FORMS, joined=("part",))

STARTS = "start(ed)?|begin|down|drain(ed|ing)?|fail(ed|ure)?|fault|open(ed)?|offline|firing|triggered|problem"
STARTS += "|(not[ _-]?|un)(ready|healthy|ok|responding|reachable|available)"
ENDS = "end(ed)?|stop|up|(repair|recover|clear|fix)(ed|y)?|(resum|resolv|clos|restor)ed?|online|ok|idle"
ENDS += "|ready|healthy|available|undrain(ed)?"
EVENT = r"(?i)(\w+[ _.-]|fault|node)?({})[*~#$@^]?"
SAYS_RECOVERED = re.compile(
    r"(?i)(?<!not )(?<!be )\b(recovered|resolved|restored|resumed|NodeReady|back (online|up|in service)"
    r"|returned to service|is (now )?(up|ready|healthy))\b"
)
IN_SERVICE = r"(?i)up|online|healthy|ready|idle|alloc(ated)?|mix(ed)?|running"
SLURM_STATE = r"(?i)(\w+\+)*(down|drain|drng|fail)\w*(\+\w+)*[*~#%!$@^]?"
# Slurm appends $ in a maintenance reservation, @ when a reboot is asked for, and ^ once it is issued.
PLANNED_STATE = re.compile(r"(?i)[$@^]$|(^|\+)(maint|(re)?boot(?!.*fail))|^(futu?r|pow(er(ed|ing)?)?_|cloud|resv)")
ASLEEP = re.compile(r"(?i)idle([~#%!]|(\+(power|cloud)\w*)+)$|power$")
SAYS_PLANNED = re.compile(r"(?i)(\b|_)(planned|scheduled|maint(enance)?|reboot (asap|requested|issued))(\b|_)")
SAYS_UNPLANNED = re.compile(
    r"(?i)(un|not |non)-?(planned|scheduled)|emergency|corrective|fail|fault|error|timed out|xid"
)
# NVIDIA's Xid catalogue says to ignore these, and its device plugin 109.
HARMLESS_XIDS = {14, 37, 38, 44, 63, 66, 67, 92, 93, 106, 107, 108, 109, 121, 137, 141, 152, 153, 157, 160, 161}
APPLICATION_XIDS = ("13", "31", "43", "45", "68")  # those for which NVIDIA's device plugin leaves a GPU in service
LONGEST_DURATION = 120 * DAY  # of the median repair; a longer one is an age


class FaultRows(NamedTuple):
    """Rows of node, part, cause, kind, start, end, ends, planned and row, and what sort of log they come from.

    Rows of one `kind` may repeat each other. `ends` marks the rows that say that a fault is over.
    """

    rows: pd.DataFrame
    snapshot: bool  # whether it lists only the nodes that are down now
    no_year: bool


def read_rows(path: Path, reading: Reading, notes: Notes) -> FaultRows:
    table = read_table(path, WANTED, reading, notes)
    table.cells = table.cells.assign(
        node=table.labels("node"), part=table.labels("part"), event=table.labels("event"), cause=_causes(table)
    )
    _check_nodes(table)
    add_times(table, ["start", "end"], reading)
    if "end" not in table.cells and "duration" in table.cells:
        _end_from_duration(table, reading)
    headings = table.headings["node"].lower(), table.headings["start"].lower()
    if "end" in table.cells:
        snapshot = len(table.cells) > 0 and bool(table.cells["end"].isna().all())
        _skip_time_in_service(table)
        table.cells["ends"] = False
    else:
        snapshot = headings == ("nodelist", "timestamp")
        table.cells["end"] = np.nan
        _mark_recoveries(table, snapshot, reading)
    table.cells["planned"] = False if reading.keep_planned else _planned(table)
    _name_kinds(table, reading)
    _expand_host_lists(table)
    _tell_clusters_apart(table)
    rows = table.cells[["node", "part", "cause", "kind", "start", "end", "ends", "planned"]]
    return FaultRows(rows.assign(row=rows.index.to_numpy(np.int32)), snapshot, table.headings["start"] == NO_YEAR)


def _causes(table: Table) -> pd.Series:
    """Causes without the `[user@time]` that Slurm appends, or any name from the column of users."""
    users = {re.sub(r"\(\d+\)$", "", user) for user in table.labels("user").cat.categories} - {"", "root", "slurm"}
    private = re.compile("|".join([r"\[[^\s\[\]]+@[^\]]*\]", *(rf"\b{re.escape(user)}\b" for user in users)]), re.I)
    return recode(table.labels("cause"), lambda cause: " ".join(private.sub("", cause).split()))


def _check_nodes(table: Table) -> None:
    """Skip rows that name no node, and refuse names that are cut short, since different nodes would become one."""
    sacctmgr = table.headings["start"].lower() == "timestart"  # which also lists events of the whole cluster
    table.skip(matches(table.cells["node"], SUMMARY), "a total")
    table.skip(matches(table.cells["node"], ""), "names no node", unreadable=not sacctmgr)
    cut = matches(table.cells["node"], r".*(\+|\.\.\.|…|\[[^\]]*)")
    if cut.any():
        row = table.cells.index[cut][0]
        raise InputError(
            f"{table.place(row)}: the name {table.cells['node'][row][:60]} is cut short, so nodes cannot be told "
            "apart. Export whole names: with sacctmgr, add -P."
        )


def _end_from_duration(table: Table, reading: Reading) -> None:
    """Add each duration to its start, unless the column holds the age at which a part failed."""
    heading, lengths = table.headings["duration"], durations(table, "duration", reading)
    known = lengths[~np.isnan(lengths)]
    if len(known) and "duration" not in reading.columns:
        typical = float(np.median(known))
        if typical > LONGEST_DURATION or _counts_from_installation(table, lengths):
            table.notes.warnings.append(
                f"{table.path.name}: {heading} is typically {fmt(typical, 's')}, and seems to be the age at which a "
                f"part failed, so no repair is fitted. Add --column duration= to confirm that, or --column "
                f"'duration={heading}' if it is the time that a repair took."
            )
            return
    table.cells["end"] = table.cells["start"] + lengths
    unread = table.cells["end"].isna() & ~is_blank(table.cells["duration"])
    table.skip(unread, f"{heading} is not a duration", unreadable=True)


def _counts_from_installation(table: Table, lengths: np.ndarray) -> bool:
    if "installed" not in table.cells:
        return False
    installed = pd.to_datetime(table.cells["installed"], errors="coerce", utc=True, format="mixed")
    ages = table.cells["start"] - (installed - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return bool(np.isclose(ages, lengths, rtol=0.05).mean() > 0.5)


def _skip_time_in_service(table: Table) -> None:
    """A log of the states that nodes pass through has rows for the time in which they work, too."""
    in_service = matches(table.cells["event"], IN_SERVICE)
    if in_service.any() and matches(table.cells["event"], EVENT.format(STARTS)).any():
        table.skip(in_service, "the node is in service")


def _mark_recoveries(table: Table, snapshot: bool, reading: Reading) -> None:
    """In a log without ends, find the rows that say that a fault is over: by their event, or else by their cause."""
    table.cells["ends"] = False
    if snapshot:
        return
    for role in "event", "cause":
        starts = matches(table.cells[role], EVENT.format(STARTS))
        ends = ~starts & (
            matches(table.cells[role], EVENT.format(ENDS)) | each(table.cells[role], SAYS_RECOVERED.search)
        )
        if not ends.any():
            continue
        table.cells["ends"] = ends
        known = starts | ends | each(table.cells[role], PLANNED_STATE.search)
        if starts.any() and (role == "event" or matches(table.cells[role], "NodeNotReady").any()):
            table.skip(~known, f"{table.headings[role]} is neither a start nor an end")
        if table.headings[role] == table.headings.get("cause"):
            table.cells["cause"] = recode(table.cells["cause"], _without_event)
        return
    if "duration" not in table.headings and reading.columns.keys().isdisjoint({"end", "duration"}):
        unused = set(table.names) - set(table.headings.values()) - {"", "xid"}
        said = table.notes.warnings if unused else table.notes.remarks
        said.append(f"{table.path.name}: no end column, so no repair is fitted. Name one with --column end=NAME.")


def _without_event(cause: str) -> str:
    return "" if re.fullmatch(EVENT.format(f"{STARTS}|{ENDS}"), cause) else cause


def _planned(table: Table) -> np.ndarray:
    """Rows of maintenance, of reboots that were asked for, and of nodes that sleep or are not yet installed."""

    def says_planned(text: str) -> bool:
        return bool(SAYS_PLANNED.search(text) and not SAYS_UNPLANNED.search(text))

    def planned_state(state: str) -> bool:
        is_slurms = state.isupper() or table.headings.get("event", "").lower() == "state"
        return bool(is_slurms and (PLANNED_STATE.search(state) or ASLEEP.match(state))) or says_planned(state)

    flagged = matches(table.labels("planned"), "(?i)true|yes|y|x|1|planned|scheduled")
    return flagged | each(table.cells["event"], planned_state) | each(table.cells["cause"], says_planned)


def _name_kinds(table: Table, reading: Reading) -> None:
    """Rows with different causes are different faults, except where one fault is known to take several.

    One GPU fault sets off several Xids, and Slurm writes a row for each state and reason of one outage. Xids that
    stop no job are left out.
    """
    causes = table.cells["cause"]
    xid_column = table.headings.get("cause", "").lower().startswith("xid")
    slurm_states = (
        table.headings.get("event", "").lower() == "state" and matches(table.cells["event"], SLURM_STATE).any()
    )

    def xid(cause: str) -> str:
        found = re.search(r"(?i)xid\W*(?:\([^)]*\)\W*)?(\d+)", f"xid {cause}" if xid_column else cause)
        return found[1] if found else ""

    def kind(cause: str) -> str:
        if xid_column or xid(cause):
            address = re.search(r"PCI:[\w:.]+", cause)
            return f"xid {address[0] if address else ''}"
        return "" if slurm_states else cause.lower()

    def harmless(cause: str) -> bool:
        return bool(xid(cause)) and (int(xid(cause)[:9]) in HARMLESS_XIDS or bool(NOT_FATAL.search(cause)))

    table.cells["kind"] = recode(causes, kind)
    if not reading.keep_odd:
        table.skip(each(causes, harmless), "an Xid that NVIDIA says to ignore; --keep-odd counts it")
    if count := each(causes, lambda cause: xid(cause) in APPLICATION_XIDS).sum():
        by_number = xid_column or "xid" in table.names
        fix = f"--where 'xid!={';'.join(APPLICATION_XIDS)}'" if by_number else "--where"
        table.notes.warnings.append(
            f"{table.path.name}: {count:,} rows have an Xid that a program's own error can raise "
            f"({', '.join(APPLICATION_XIDS)}). They count as faults. Leave them out with {fix}."
        )


def _expand_host_lists(table: Table) -> None:
    """Give each host in a list a row of its own."""
    if not matches(table.cells["node"], r".*[\[,;].*").any():
        return
    before, names = len(table.cells), table.cells["node"].astype(object)
    hosts = names.map({name: hostlists.expand(name) for name in names.unique()})
    table.cells = table.cells.assign(node=hosts).explode("node").astype({"node": "str"}).astype({"node": "category"})
    if len(table.cells) > before:
        table.notes.understood.append(f"{table.path.name}: the host lists of {before:,} rows name {len(table.cells):,}")


def _tell_clusters_apart(table: Table) -> None:
    """Nodes of different clusters may have the same name."""
    if "cluster" not in table.cells or (clusters := table.cells["cluster"]).nunique() < 2:
        return
    if (clusters.groupby(table.cells["node"].to_numpy()).nunique() > 1).any():
        table.cells["node"] = (clusters + "/" + table.cells["node"].astype("str")).astype("category")
    table.notes.understood.append(
        f"{table.path.name}: {clusters.nunique()} clusters as one fleet (--where '{table.headings['cluster']}=NAME')"
    )
