"""Kernel logs, of which the NVIDIA driver's faults are kept: syslog, journalctl and dmesg."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from clusterbook.errors import InputError
from clusterbook.tables import Form, Notes
from clusterbook.tables.sources import Rows, json_records, lines_of

NO_YEAR = "no year.time"  # the heading of times that syslog wrote without one
LEAP_YEAR = 2004  # stands in for it
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d+)?"
STAMP = re.compile(
    r"(?:(?P<prefix>[\w.-]+): +|[^\s:]+:)??"  # the host as pdsh puts it, or the file as grep does
    r"(?:kern *:\w+ *: |<\d+>(?:1 )?)?"  # the level, from dmesg -x or a syslog server
    rf"(?:(?:[A-Z][a-z]{{2}} )?(?P<iso>\d{{4}}-\d\d-\d\d[T ]{CLOCK}(?:Z|[-+]\d\d:?\d\d| [A-Z]{{3,4}}(?= \S+ kernel))?)"
    rf"|(?P<month>{'|'.join(MONTHS)}) +(?P<day>\d\d?) (?P<clock>{CLOCK})"
    rf"|\[(?P<dated>\w+ \w+ +\d\d? {CLOCK} \d{{4}})\]"
    r"|\[ *(?P<uptime>\d+\.\d+)\])"
    r" +(?:(?P<host>[\w.-]+) (?:kernel\b|[\w./-]+(?:\[\d+\])?:))?"
)
XID = re.compile(r"(?P<kind>\bS?Xid) \((?:PCI:)?(?P<device>[^)]*)\): (?P<number>\d+)")
# Xid 79 in words
OFF_THE_BUS = re.compile(r"NVRM: (?:GPU (?:at )?(?:PCI:)?(?P<device>\w+:\w+:\w+))?.*fallen off the bus")
NOT_FATAL = re.compile(r"(?i)non-?fatal")  # as NVLink and NVSwitch errors say of themselves


def _is_kernel_log(start: str) -> bool:
    """Whether most lines start with a time, and the first is no header of a table."""
    lines = [line for line in start.split("\n", 50)[:50] if line.strip() and not line.startswith("--")]
    stamps = [stamp for line in lines if (stamp := STAMP.match(line))]
    from_a_system = any(stamp["host"] or stamp["dated"] or stamp["uptime"] for stamp in stamps)
    from_a_system |= bool(re.search(r"NVRM|T[\d:]{8},\d{6}[-+]", start))  # the second is dmesg's own ISO time
    return from_a_system and 2 * len(stamps) >= len(lines) > 0 and not re.match(r"(?i)#? *(time|date)", lines[0])


def _rows(path: Path, blocks: Iterator[str], notes: Notes) -> Rows:
    start = next(blocks)
    first = next(stamp for line in start.split("\n", 50) if (stamp := STAMP.match(line)))
    yield ["node", "time (s)" if first["uptime"] else NO_YEAR if first["month"] else "time", "gpu", "xid", "cause"]
    if first["uptime"]:
        notes.warnings.append(
            f"{path.name}: times count from a boot, so hosts and boots cannot be lined up. Export with dmesg -T."
        )
    others, not_fatal = 0, set[str]()
    for number, line in enumerate(lines_of(chain([start], blocks)), 1):
        if not (fault := _fault(line, not_fatal)):
            others += bool(line.strip())
            yield []
            continue
        stamp = STAMP.match(line)
        if not stamp or any(bool(stamp[kind]) != bool(first[kind]) for kind in ("month", "uptime")):
            fix = "Export every line in one form, as journalctl -k -o short-iso does."
            raise InputError(f"{path}, line {number}: its time is missing, or unlike that of the first line. {fix}")
        host = stamp["host"] or stamp["prefix"]
        if not host:
            notes.understood.append(f"{path.name} as the log of one node, since its lines name no host")
        yield [host or str(path), _time(stamp), *fault]
    notes.skip(f"not an Xid line ({path.name})", others)


def _time(stamp: re.Match[str]) -> str:
    if stamp["month"]:
        return f"{LEAP_YEAR}-{MONTHS.index(stamp['month']) + 1:02}-{int(stamp['day']):02} {stamp['clock']}"
    return (stamp["iso"] or stamp["dated"] or stamp["uptime"]).replace(",", ".")


def _fault(line: str, not_fatal: set[str]) -> list[str]:
    """The GPU, Xid and cause, if the line has them. An NVSwitch calls an error non-fatal on its first line only."""
    if "Xid" in line and (xid := XID.search(line)):
        cause = f"{xid['kind']} {xid['number']}"
        if NOT_FATAL.search(line) and xid["kind"] == "SXid":
            not_fatal.add(cause)
        return [xid["device"], xid["number"], cause + " non-fatal" * bool(cause in not_fatal or NOT_FATAL.search(line))]
    lost = OFF_THE_BUS.search(line[:2000]) if "off the bus" in line else None
    return [lost["device"] or "", "79", "Xid 79"] if lost else []


def _journal_rows(path: Path, blocks: Iterator[str], notes: Notes) -> Rows:
    yield ["node", "time (us)", "gpu", "xid", "cause"]
    not_fatal: set[str] = set()
    for entry in json_records(path, blocks, notes):
        fault = _fault(str(entry.get("MESSAGE")), not_fatal)
        notes.skip(f"not an Xid line ({path.name})", not fault)
        yield [entry.get("_HOSTNAME", path), entry.get("__REALTIME_TIMESTAMP"), *fault] if fault else []


KERNEL_LOG = Form("a kernel log", _is_kernel_log, _rows)
JOURNAL = Form("journalctl -o json", re.compile('"__REALTIME_TIMESTAMP" *:').search, _journal_rows)
