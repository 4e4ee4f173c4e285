"""The fault reader, and through it the reading of tables and times. Logs written here are synthetic."""

import gzip
import json
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterbook.errors import InputError
from clusterbook.logs.faults import read_faults
from clusterbook.tables import Reading

DAY = 86_400
ROWS = [
    ("007", datetime(2025, 1, 2, 0, 30, tzinfo=UTC), datetime(2025, 1, 3, 12, 5, tzinfo=UTC), "Xid 79"),
    ("NA", datetime(2025, 2, 1, 13, 0, tzinfo=UTC), datetime(2025, 2, 20, 9, 15, tzinfo=UTC), "câble"),
    ("7", datetime(2025, 3, 4, 23, 59, tzinfo=UTC), None, "=1+1"),
]
EXPECTED = [(node, start.timestamp(), end and end.timestamp(), cause) for node, start, end, cause in ROWS]
HEADER = ("node", "start", "end", "cause")


def cells(spell=datetime.isoformat):
    return [(node, spell(start), spell(end) if end else "", cause) for node, start, end, cause in ROWS]


def text(spell=datetime.isoformat, divider=",", header=HEADER):
    return "".join(divider.join(row) + "\n" for row in [header, *cells(spell)])


def records():
    return [dict(zip(HEADER, [cell or None for cell in row], strict=True)) for row in cells()]


def rows(log):
    return [(node, start, None if np.isnan(end) else end, cause) for node, start, end, cause in log.faults.to_numpy()]


@pytest.fixture
def read(tmp_path):
    def read(content, span=None, name="log.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_faults([tmp_path / name], Reading(**options), span)

    return read


FILES = {
    "plain": text(),
    **{f"divided by {divider!r}": text(divider=divider) for divider in (";", "\t", "|", ", ", " | ", "|#")},
    "BOM and CRLF": text().replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": text().encode("utf-16"),
    "Windows-1252": text().encode("cp1252"),
    "gzip": gzip.compress(text().encode()),
    "title and blank rows": "Faults by node, start of 2025\n,,,\n\n" + text().replace("\n", "\n\n"),
    "quoted": "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in [HEADER, *cells()]),
    "reversed and repeated": text() + "".join(reversed(text().splitlines(keepends=True))),
    "other names": text(header=("HostName", "Failed At (UTC)", "resolved_at", "REASON")),
    "date and clock apart": "node,start date,start time,end date,end time,cause\n"
    + text(lambda time: f"{time:%Y-%m-%d,%H:%M}").partition("\n")[2].replace(",,", ",,,"),
    "JSON": json.dumps(records(), indent=2),
    "JSON in an envelope": json.dumps({"tags": ["a"], "data": records()}),
    "JSON Lines": "\n".join(map(json.dumps, records())),
}


@pytest.mark.parametrize("form", FILES)
def test_every_way_of_saving_gives_the_same_faults(read, form):
    assert rows(read(FILES[form])) == EXPECTED


TIMES = {
    "ISO without a zone": lambda time: f"{time:%Y-%m-%d %H:%M}",
    "year first with slashes": lambda time: f"{time:%Y/%m/%d %H:%M:%S}.000",
    "offset": lambda time: time.astimezone(timezone(timedelta(hours=5.5))).isoformat(),
    "US": lambda time: f"{time.month}/{time.day}/{time:%Y %I:%M %p}",
    "day first": lambda time: f"{time:%d.%m.%y %H:%M}",
    "month by name": lambda time: f"{time:%d %b %Y %H:%M:%S}",
    "date(1)": lambda time: f"{time - timedelta(hours=8):%a %b %d %H:%M:%S PST %Y}",
    "GMT+2": lambda time: f"{time + timedelta(hours=2):%m/%d/%Y %H:%M} GMT+02:00",
    "epoch seconds": lambda time: f"{time.timestamp():.0f}",
    "epoch milliseconds": lambda time: f"{time.timestamp() * 1000:.0f}",
}


@pytest.mark.parametrize("form", TIMES)
def test_every_spelling_of_time_gives_the_same_faults(read, form):
    assert rows(read(text(TIMES[form]))) == EXPECTED


def test_host_names_of_digits_stay_text(read):
    assert list(read("node,start\n007,2025-01-01\n7,2025-01-02\n1e3,2025-01-03\n").faults["node"]) == [
        "007",
        "7",
        "1e3",
    ]


def test_workbook_with_a_cover_sheet_and_real_dates(tmp_path):
    table = pd.DataFrame(cells(lambda time: time.replace(tzinfo=None)), columns=HEADER).replace("=1+1", "PSU")
    with pd.ExcelWriter(tmp_path / "log.xlsx") as book:
        pd.DataFrame(["Synthetic faults"]).to_excel(book, sheet_name="About")
        table.to_excel(book, sheet_name="Faults", startrow=2)
    assert [row[:3] for row in rows(read_faults([tmp_path / "log.xlsx"], Reading()))] == [row[:3] for row in EXPECTED]


def test_ambiguous_dates_are_refused_until_the_order_is_given(read):
    log = "node,start\na,01/02/2025\nb,03/04/2025\n"
    with pytest.raises(InputError, match=r"01/02/2025.*--date-order"):
        read(log)
    assert read(log, date_order="dmy").begin == datetime(2025, 2, 1, tzinfo=UTC).timestamp()
    assert read(log, date_order="mdy").begin == datetime(2025, 1, 2, tzinfo=UTC).timestamp()


def test_a_date_against_the_stated_order_is_skipped_and_not_swapped(read):
    log = read("node,start\na,01/02/2025\nb,03/04/2025\nc,25/04/2025\n", date_order="mdy")
    assert list(log.faults["node"]) == ["a", "b"]
    assert log.notes.skipped == {"start is not a date and time (log.csv, first at row 4)": 1}


def test_bare_numbers_need_a_unit_from_the_user_or_the_heading(read):
    with pytest.raises(InputError, match="--time-unit"):
        read("node;start;end\na;0,5;20,25\n")
    assert rows(read("node;start;end\na;0,5;20,25\n", time_unit="d")) == [("a", 0.5 * DAY, 20.25 * DAY, "")]
    assert rows(read("node,start_h,end (days)\na,12,20.25\n")) == [("a", 0.5 * DAY, 20.25 * DAY, "")]


def test_a_comma_that_could_be_either_is_refused(read):
    with pytest.raises(InputError, match="1,234 in start may have a decimal or a thousands comma"):
        read("node;start\na;1,234\nb;2,500\n", time_unit="h")
    assert "point is read as a decimal" in read("node;start\na;1.234\nb;2.500\n", time_unit="h").notes.warnings[0]


@pytest.mark.parametrize(
    ("heading", "cell"), [("duration", "1-02:30:00"), ("duration", "26.5 h"), ("downtime_hours", "26.5")]
)
def test_a_duration_stands_in_for_the_end(read, heading, cell):
    log = read(f"node,start,{heading}\na,2025-01-01,{cell}\nb,2025-01-02,\n")
    np.testing.assert_array_equal(log.faults["end"] - log.faults["start"], [26.5 * 3600, np.nan])


def test_unusual_columns_are_named_by_the_user(read):
    odd = text(header=("box", "t0", "t1", "why"))
    with pytest.raises(InputError, match="--column node=NAME"):
        read(odd)
    assert rows(read(odd, columns=dict(zip(HEADER, ("Box", "t0", "t1", "why"), strict=True)))) == EXPECTED
    with pytest.raises(InputError, match="no column for 'finish'"):
        read(text(), columns={"end": "finish"})


def test_every_row_is_kept_or_counted_with_its_reason(read):
    bad = ["x,soon,,", ",2025-01-05,,", "y,2025-01-05,2025-01-04,", "z,2025-01-05,mended,", ",".join(cells()[0])]
    log = read(text() + "\n".join(bad))
    assert rows(log) == EXPECTED
    assert log.notes.skipped == {
        "start is not a date and time (log.csv, first at row 5)": 1,
        "names no node (log.csv, first at row 6)": 1,
        "ends before it starts (log.csv, first at row 7)": 1,
        "end is not a date and time (log.csv, first at row 8)": 1,
        "repeats another row": 1,
    }


def test_rows_swallowed_by_stray_quotes_are_reported(read):
    log = read('node,start,cause\na,2025-01-01,"fan\nb,2025-01-02,fan\nc,2025-01-03,19" rack\nd,2025-01-09,fan\n')
    assert "2 lines lie inside quoted cells" in log.notes.warnings[0]


@pytest.mark.parametrize("time", ["Jan 5 10:00:00", "10:00:00", "later"])
def test_a_column_of_mostly_unreadable_times_is_refused(read, time):
    with pytest.raises(InputError, match="row 2: start is not a date and time in 2 of 3 rows"):
        read(f"node,start\na,{time}\nb,{time}\nc,2025-01-01\n")


def test_sacctmgr_events_lose_user_names_and_planned_states(read):
    log = read(
        "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n"
        "c||2025-01-01T00:00:00|Unknown||Cluster Registered TRES|\n"
        'c|gpu1|2025-01-02T00:00:00|2025-01-03T00:00:00|DOWN*|"Not responding|slurm(64030)\n'
        "c|gpu2|2025-01-04T00:00:00|Unknown|IDLE+DRAIN|root disk, ask Quux [zork@2025-01-04T00:00:00]|quux(1001)\n"
        "c|gpu3|2025-01-05T00:00:00|2025-01-06T00:00:00|POWERED_DOWN|Powered down|root(0)\n"
    )
    assert [(node, end is None, cause) for node, _, end, cause in rows(log)] == [
        ("gpu1", False, '"Not responding'),
        ("gpu2", True, "root disk, ask"),
    ]
    assert log.notes.skipped.total() == 2


def test_a_later_export_closes_a_fault_and_host_names_ignore_case(tmp_path):
    (tmp_path / "a.csv").write_text("node,start,end\nGPU1,2025-01-01,\n")
    (tmp_path / "b.csv").write_text("host,start,end\ngpu1,2025-01-01,2025-01-09\n")
    log = read_faults([tmp_path / "a.csv", tmp_path / "b.csv"], Reading())
    assert [(node, end - start) for node, start, end, _ in rows(log)] == [("GPU1", 8 * DAY)]


@pytest.mark.parametrize(
    ("events", "faults"),
    [
        ("up 1, down 2, up 3, down 4", [(2, 3), (4, None)]),
        ("down 1, up 2, down 2, up 5", [(1, 5)]),
        ("up 2, down 2, down 3, up 4", [(2, 2), (3, 4)]),
        ("down 1, down 2, up 3", [(1, 3)]),
        ("down 1, down 2, up 3, up 9", [(1, 9), (2, 3)]),
    ],
)
def test_events_are_paired(read, events, faults):
    lines = "".join(f"a,{event.replace(' ', ',')}\n" for event in events.split(", "))
    assert [row[1:3] for row in rows(read("node,event,time_d\n" + lines))] == [
        (start * DAY, end and end * DAY) for start, end in faults
    ]


@pytest.mark.slow
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(2, 50), st.integers(0, 50)), min_size=1), st.randoms())
def test_shuffled_events_give_back_the_faults(tmp_path, steps, random):
    clocks, faults = dict.fromkeys("abc", 0), []
    for node, wait, repair in steps:
        faults.append((node, clocks[node] + wait, clocks[node] + wait + repair, ""))
        clocks[node] += wait + repair
    lines = [line for node, start, end, _ in faults for line in (f"{node},start,{start}", f"{node},end,{end}")]
    (tmp_path / "log").write_text("\n".join(["node,type,time", *random.sample(lines, len(lines))]))
    assert sorted(rows(read_faults([tmp_path / "log"], Reading("s", keep_odd=True), 1e6))) == sorted(faults)


@pytest.mark.parametrize(
    ("starts", "span", "window"),
    [((1, 99), None, (0, 99)), ((45_000, 45_099), None, (45_000, 45_099)), ((50, 99), 200 * DAY, (0, 200))],
)
def test_time_observed(read, starts, span, window):
    log = read("node,start\na,{}\nb,{}\n".format(*starts), span, time_unit="d")
    assert (log.begin / DAY, log.end / DAY) == window


@pytest.mark.parametrize("empty", ["node,start,end\n", "node,start", "[]"])
def test_no_faults_need_a_span(read, empty):
    with pytest.raises(InputError, match="--span"):
        read(empty)
    log = read(empty, span=9 * DAY)
    assert (len(log.faults), log.end - log.begin) == (0, 9 * DAY)


def test_a_span_shorter_than_the_log_is_refused(read):
    with pytest.raises(InputError, match="--span is less"):
        read(text(), span=30 * DAY)


def test_the_real_trace_reads_as_its_description_says(traces):
    log = read_faults([traces / "faults/fault_trace.json"], Reading("d"))
    days = (log.faults["end"] - log.faults["start"]) / DAY
    assert (len(days), log.faults["node"].nunique(), (days == 0).sum(), log.notes.skipped.total()) == (584, 231, 14, 0)
    assert (round(days.mean(), 1), round(days.median(), 2), round((log.end - log.begin) / DAY)) == (5.5, 0.85, 349)


def test_an_end_column_that_is_not_recognised_is_pointed_out(read):
    log = read("node,start,ok again\na,2025-01-01,2025-01-02\nb,2025-02-01,2025-02-03\n")
    assert "--column end=NAME" in log.notes.warnings[0]
