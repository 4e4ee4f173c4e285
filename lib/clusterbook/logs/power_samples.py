"""Power logs as samples of time, device and watts: from a row for each reading, or a column for each device."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from clusterbook.errors import InputError
from clusterbook.logs.forms.power import DMON, IS_POWER, MLPERF, PROMETHEUS
from clusterbook.logs.plausible import KEEP_ODD, places
from clusterbook.tables import Notes, Reading, Table, Wanted, read_table
from clusterbook.tables.columns import no_column, say_columns, split_unit
from clusterbook.tables.numbers import NUMBER, numbers
from clusterbook.tables.table import SUMMARY, each, matches
from clusterbook.tables.times import DAY, add_times, is_blank

INSTANT = "powerdrawinstant dcgmfidev(powerusageinstant|boardpowerraw(watts)?)"
ROLES = {
    "time": "timestamp (date|sample|unix|epoch|elapsed)?time ts?|date|epoch|elapsed|seconds "
    "walltime relativetime\\w* runtime",
    "watts": f"{INSTANT} powerdraw powerdrawaverage watts? "
    "(gpu|node|total)?(power|pwr)(usage|draw|consumption)?(watts)? "
    "dcgmfidev(powerusage|boardpower(watts)?) k?w value",
    "node": "(node|host|server|machine|rack|pdu|instance|cluster)(name|id)?",
    "device": "(gpu)?(index|idx) (gpu)?uuid pcibusid (gpu|device)(id|name)? serial series",
    "metric": "metric(name)?|field(name)?",
}
WANTED = Wanted(ROLES, [("time", "watts"), ("time",)], [MLPERF, PROMETHEUS, DMON], ("node", "device"), others=True)
WATTS = {"kw": 1e3, "kW": 1e3, "KW": 1e3, "mw": 1e-3, "mW": 1e-3, "MW": 1e6, "w": 1.0, "W": 1.0}
OTHER_QUANTITY = re.compile(r"(?i)temp|util|clock|clk|mem|fan|energy|limit|volt|%|°|\[(?![km]?w\])\w+\]")
SPIKE = 5  # times a device's 99th percentile, beyond which a reading is an error code such as 65535
LARGEST_GPU = 2_500.0  # watts; a device that draws more is a server or a rack


def read_power(paths: Sequence[Path], reading: Reading, notes: Notes) -> pd.DataFrame:
    """Samples of time, device and watts, in order of time."""
    files: list[pd.DataFrame] = []
    for path in map(Path, paths):
        table = _read(path, reading, notes)
        columns = _device_columns(table, reading)
        samples = _from_columns(table, columns) if columns else _from_rows(table, reading)
        if not reading.keep_odd:
            samples = _without_odd_samples(samples, path, notes)
        if "node" not in table.headings and _are_local_names(samples["device"]):
            # Every host has a GPU 0, so files that cover the same time are from different hosts.
            first, last = samples["time"].min(), samples["time"].max()
            host = sum(other["time"].min() < last and first < other["time"].max() for other in files)
            samples["device"] = f"host {host}: " + samples["device"]
        files.append(samples[["time", "device", "watts"]])
    samples = pd.concat(files).sort_values("time", kind="stable", ignore_index=True)
    notes.skip("repeats another row", samples.duplicated().sum())
    return _without_sums(samples.drop_duplicates(), notes)


def _read(path: Path, reading: Reading, notes: Notes) -> Table:
    """The table with its times. Older GPUs leave the column of instant power empty, and then the next best is read."""
    table = read_table(path, WANTED, reading, Notes())
    heading = split_unit(table.headings.get("watts", ""))[0]
    if re.fullmatch(INSTANT.replace(" ", "|"), heading) and not table.cells["watts"].str.match(NUMBER).any():
        wanted = replace(WANTED, roles=ROLES | {"watts": ROLES["watts"].removeprefix(INSTANT)})
        table = read_table(path, wanted, reading, Notes())
    notes.add(table.notes)
    table.notes = notes
    if "watts" not in table.cells and not _device_columns(replace(table, notes=Notes()), reading):
        raise no_column(path, "watts", table.names, reading)
    table.skip(matches(table.cells["time"], SUMMARY + "|(?i)min|max"), "a total")
    if len(table.cells) and matches(table.cells["time"], r"\d\d?:\d\d:\d\d(\.\d+)?").all():
        clock = pd.to_timedelta(table.cells["time"], errors="coerce").dt.total_seconds()
        table.cells["time"] = clock + DAY * np.cumsum(-np.round(clock.diff().fillna(0) / DAY))  # midnights passed
        table.skip(clock.isna(), "not a time of day", unreadable=True)
    else:
        add_times(table, ["time"], reading)
    _say_if_averaged(table)
    return table


def _say_if_averaged(table: Table) -> None:
    heading = table.headings.get("watts", "")
    averages = [name for name in table.names if split_unit(name)[0] in ("powerdraw", "powerdrawaverage")]
    if averages and heading in averages:
        table.notes.warnings.append(
            f"{table.path.name}: {heading} is an average over 1 s on GPUs since Ampere, which flattens any dip "
            "shorter than that. Log power.draw.instant."
        )
    elif averages:
        table.notes.remarks.append(f"{averages[0]} is passed over: it is an average over 1 s on GPUs since Ampere.")


def _others(table: Table) -> dict[str, str]:
    """The headings of the columns without a role, by label."""
    return {label: heading for label, heading in table.headings.items() if label.endswith(":")}


def _device_columns(table: Table, reading: Reading) -> list[str]:
    """The labels of the columns that each hold one device's power, if the table is laid out so."""
    if "watts" in reading.columns or ("device" in table.headings and "watts" in table.headings):
        return []
    candidates = _others(table) | {"watts": table.headings["watts"]} if "watts" in table.headings else _others(table)
    power, bare = [], []
    for label, heading in candidates.items():
        cells = table.cells[label]
        cells = cells[~is_blank(cells)][:100]
        if OTHER_QUANTITY.search(re.sub(r"\{.*\}", "", heading)) or not cells.str.match(NUMBER).any():
            continue
        if IS_POWER.match(heading) or _unit(heading) or cells.str.contains(r"\d ?[kmM]?W$").any():
            power.append(label)
        elif cells.str.fullmatch(NUMBER).mean() > 0.5 and re.search(r"\d", heading):
            bare.append(label)
    numbered = [label for label in power if re.search(r"\d", table.headings[label])]
    alike = [label for label in power if table.headings[label] == table.headings[power[0]]]
    if "watts" in table.headings:  # which may be the sum of the devices, or the first of several with one heading
        return next((columns for columns in (numbered, alike) if len(columns) > 1), [])
    if bare and not power:
        table.notes.warnings.append(
            f"{table.path.name}: nothing says that {table.headings[bare[0]]} and the columns like it hold watts. "
            "They are read so. If one column holds the power, name it with --column watts=NAME."
        )
    return power or bare


def _unit(heading: str) -> float | None:
    """The size of the unit of power that a heading states."""
    spelt = {"milliwatt": 1e-3, "kilowatt": 1e3, "megawatt": 1e6}
    return next(
        (size for word, size in spelt.items() if word in heading.lower()), WATTS.get(split_unit(f"_{heading}")[1])
    )


def _watts(table: Table, label: str) -> np.ndarray:
    return numbers(table, label, WATTS | {"": _unit(table.headings[label]) or 1.0})


def _from_columns(table: Table, labels: list[str]) -> pd.DataFrame:
    headings = pd.Series([table.headings[label] for label in labels], labels)
    sums = matches(headings.str.replace(r"\s*[\[(]\w+[\])]$", "", regex=True), SUMMARY)
    if not sums.all():
        table.notes.skip(f"a column of totals ({table.path.name}: {', '.join(headings[sums])})", sums.sum())
        headings = headings[~sums]
    roles = {role: table.headings[role] for role in ("time", "node") if role in table.headings}
    say_columns(table, roles | {f"device {number}": heading for number, heading in enumerate(headings, 1)})
    names = headings + headings.groupby(headings).cumcount().map(lambda copy: f" {copy}" if copy else "")
    node = table.labels("node").astype("str")
    columns = [
        pd.DataFrame({"time": table.cells["time"], "device": node + f" {name}", "watts": _watts(table, label)})
        for label, name in names.items()
    ]
    samples = pd.concat(columns)
    return samples[samples["watts"].between(0, 1e12)]  # a column is empty where another device was sampled


def _from_rows(table: Table, reading: Reading) -> pd.DataFrame:
    _keep_one_metric(table)
    node, device = table.labels("node").astype("str"), table.labels("device").astype("str")
    table.cells = table.cells.assign(watts=_watts(table, "watts"), device=(node + " " + device).str.strip())
    labels = [label for label in table.headings if re.fullmatch(r"(node|device)( \d+)?", label)]
    sums = matches(node, SUMMARY) | matches(device, SUMMARY)
    for label in set(labels) - {"node", "device"}:
        sums |= matches(table.cells[label], SUMMARY)
    if not sums.all():
        table.skip(sums, "a total")
    if not labels:
        _name_unnamed_devices(table)
    had_rows = not table.cells.empty
    table.skip(~table.cells["watts"].between(0, 1e12), "has no power reading")
    if had_rows and table.cells.empty:
        fix = "Name another column with --column watts=NAME."
        raise InputError(f"{table.path}: {table.headings['watts']} holds no power reading. {fix}")
    _separate_merged_devices(table)
    reports = table.cells.groupby("device")["watts"].transform("size")
    table.skip(
        (reports < reports.median() / 100) | (reports == 1) & (reports.median() > 10), "its device hardly reports"
    )
    return table.cells[["time", "device", "watts"]]


def _keep_one_metric(table: Table) -> None:
    """Where a column names what each value measures, keep the rows of one measure of power."""
    if "metric" not in table.cells or table.cells.empty:
        return
    names = table.cells["metric"].unique().tolist()
    of_power = [name for name in names if IS_POWER.match(name)]
    if not of_power:
        if table.headings["watts"].lower() != "value":
            return
        fix = "Export a measure of power such as DCGM_FI_DEV_POWER_USAGE or, if these are watts, add --column metric=."
        raise InputError(f"{table.path}: holds {', '.join(names[:3])}, and no power. {fix}")
    best = next((name for name in of_power if re.search("(?i)instant|raw", name)), of_power[0])
    table.skip(table.cells["metric"] != best, f"not {best}")
    if table.headings["watts"].lower() == "value":
        table.headings["watts"] = best  # which may state the unit


def _name_unnamed_devices(table: Table) -> None:
    """nvidia-smi prints its GPUs within moments of each other, then sleeps: number them by their place in a round."""
    if _clashes(table.cells) > 0.3 and _telling_columns(table):
        return
    table.cells = table.cells.sort_values("time", kind="stable")
    times = table.cells["time"]
    gaps = times.diff().fillna(0)
    rounds = (gaps > gaps.quantile(0.96, interpolation="higher") / 2).cumsum()
    place = times.groupby(rounds).cumcount() % max(rounds.value_counts().mode(), default=1)
    table.cells["device"] = place.astype("str")
    table.notes.understood.append(f"{table.path.name}: no device column; the times show {place.nunique()} device(s)")


def _clashes(cells: pd.DataFrame, *more: str) -> float:
    """The share of readings that differ from an earlier one of the same device at the same time."""
    distinct = cells.drop_duplicates(["time", "device", "watts", *more])
    return distinct.duplicated(["time", "device", *more]).sum() / max(len(distinct), 1)


def _telling_columns(table: Table) -> list[str]:
    """The fewest columns without a role that tell apart readings of the same device and time. None are measurements."""
    cells = table.cells
    chosen: list[str] = []
    names = [label for label in _others(table) if not OTHER_QUANTITY.search(table.headings[label])]
    names = [label for label in names if 1 < cells[label].nunique() <= len(cells) / 5]
    for label in sorted(names, key=lambda label: (_clashes(cells, label), cells[label].nunique())):
        if _clashes(cells, *chosen, label) < _clashes(cells, *chosen):
            chosen.append(label)
        if _clashes(cells, *chosen) < 0.01:
            sizes = cells.groupby(["device", *chosen]).size()
            return chosen if sizes.median() >= sizes.max() / 4 else []
    return []


def _separate_merged_devices(table: Table) -> None:
    """Tell apart the GPUs of different hosts that go by one name, or refuse."""
    fix = "Give a file for each host, or a column of hosts; if it has an unusual name, add --column node=NAME."
    cells = table.cells
    nameless = "node" not in table.headings and _are_local_names(cells["device"])
    if _clashes(cells) > 0.3 or (nameless and (_take_turns(cells) or _start_over(cells))):
        telling = _telling_columns(table) if _clashes(cells) > 0.3 else []
        if not telling:
            raise InputError(
                f"{table.path}: several series of readings go by one device's name, as if the files of several hosts "
                f"were joined. {fix} If the times were rounded instead, save them in full."
            )
        for label in telling:
            cells["device"] += " " + cells[label]
        said = " and ".join(table.headings[label] for label in telling)
        table.notes.understood.append(f"{table.path.name}: {said} as telling devices apart")


def _take_turns(cells: pd.DataFrame) -> bool:
    """Whether one device's times are those of several even clocks that are a little apart."""
    if cells.empty:
        return False
    times = np.unique(cells["time"][cells["device"] == cells["device"].iloc[0]])
    if len(times) < 40:
        return False
    short, long = np.quantile(np.diff(times), [0.1, 0.9])
    if long < 2.5 * short:
        return False
    for clocks in range(2, min(len(times) // 10, 65)):
        low, high = np.quantile(times[clocks:] - times[:-clocks], [0.1, 0.9])
        if high - low < (long - short) / 4:
            return True
    return False


def _start_over(cells: pd.DataFrame) -> bool:
    """Whether one device's readings go through the same time again and again, as in files joined end to end."""
    times = cells[cells["device"].isin(cells["device"][:1])].drop_duplicates(["time", "watts"])["time"]
    passes = times.groupby((times.diff() < 0).cumsum())
    return 1 < len(passes) < len(times) / 10 and (passes.max() - passes.min()).sum() > 1.3 * np.ptp(times)


def _are_local_names(devices: pd.Series) -> bool:
    """Whether the names are those that any host gives its GPUs: 0, GPU 0, nvidia0 or a PCI address."""
    local = re.compile(r"(?i)(?: |gpu|nvidia|power|[\da-f:._-]|\[\w+\])*")
    return bool(each(devices, lambda name: local.fullmatch(name) and not re.search(r"[\da-f]{8}-", name)).all())


def _without_odd_samples(samples: pd.DataFrame, path: Path, notes: Notes) -> pd.DataFrame:
    """Leave out the few samples with a time far from the rest, and readings that are a meter's error."""
    times, watts = samples["time"], samples["watts"]
    far = (times - times.median()).abs() > max(DAY, 100 * (times.quantile(0.75) - times.quantile(0.25)))
    by_device = samples.groupby("device")["watts"]
    usual = by_device.transform("quantile", 0.99, interpolation="lower")
    odd = {
        "a time lies far from the rest": far & (far.sum() <= max(2, len(far) / 100)),
        "a reading is many times the device's usual peak": (watts > SPIKE * usual) & (watts > LARGEST_GPU),
        "a reading of 0 W, as from a meter that dropped out": (watts == 0) & (by_device.transform("quantile", 0.1) > 0),
    }
    for what, chosen in odd.items():
        if chosen.any():
            rows = pd.DataFrame({"file": path.name, "row": samples.index[chosen]})
            notes.warnings.append(f"{places(rows)}: {what}. Left out. {KEEP_ODD}")
    return samples[~np.logical_or.reduce(list(odd.values()))]


def _without_sums(samples: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Leave out a device that draws what three or more others do together, whatever it is called."""
    means = samples.groupby("device")["watts"].mean()
    if (
        len(means) < 4
        or not np.isclose(2 * means.max(), means.sum(), rtol=0.002)
        or means.max() < 2 * means.nlargest(2).min()
    ):
        return samples
    notes.warnings.append(
        f"{means.idxmax().strip()} draws what all other devices do together, so it is left out as their total."
    )
    return samples[samples["device"] != means.idxmax()]
