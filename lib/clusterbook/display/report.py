"""The frame of a report notebook: its scenario, verdicts, inputs, sources and stored results."""

import json
import re
import shlex
from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import xarray as xr
from IPython.display import HTML, Markdown, display, update_display

from clusterbook.cluster.jobs import active_gpus, job_count
from clusterbook.display import stale
from clusterbook.display.parameters import find_run
from clusterbook.display.text import code, join, literal, plural
from clusterbook.errors import InputError, suggest
from clusterbook.pages import PART, part
from clusterbook.questions import FORMAT, find_question
from clusterbook.record import Recorder
from clusterbook.scenario import Scenario, schema
from clusterbook.scenario.caveats import doubts_about_inputs, unused
from clusterbook.scenario.layers import Extends, is_path
from clusterbook.study.judgement import Judgement
from clusterbook.study.ledger import claims_of, sources
from clusterbook.study.records import REPORT_TYPE, describe_inputs, netcdf_bytes, records
from clusterbook.study.verdicts import judge


class Report:
    """Made in a notebook's second cell, from the two parameters in its first.

    It judges the claims that the ledger gives to `name`, so that a copy keeps them, and those given to its own file.
    """

    def __init__(self, name: str, extends: Extends, values: Mapping[str, Any] | None) -> None:
        with stale.loading(values):
            self._run = find_run(name, extends, values)
        self.name = self._run.name
        recorder = Recorder(self._run.scenario.entries)
        self._record = recorder.record
        self._own_claims = claims_of(name, self.name)
        self._claims: dict[str, Judgement] | None = None
        self.scenario = replace(self._run.scenario, report=recorder)
        self._sources = sources()
        self._cited = {claim.source for claim in self._own_claims}
        self._lead = ""
        self._caveats_id = ""  # of the output that holds them
        self._shown: set[str] = set()  # the claims whose cards were shown

    @property
    def claims(self) -> dict[str, Judgement]:
        """The verdict on each of this report's claims, by id."""
        if self._claims is None:
            self._claims = {claim.id: judge(claim, self.scenario.quietly()) for claim in self._own_claims}
        return self._claims

    def with_formulas(self, formulas: Mapping[str, Callable[..., Any]], same_as_ours: Collection[str] = ()) -> Scenario:
        """Replace formulas for the whole report, its verdicts included, and give its new scenario."""
        self.scenario, self._claims = self.scenario.with_formulas(formulas, same_as_ours), None
        return self.scenario

    def answer(self, markdown: str, job: str = "") -> None:
        """Show the lead, then the verdicts."""
        self.lead(markdown)
        self.verdicts(job)

    def lead(self, markdown: str) -> None:
        """Show the answer in a sentence or two. A cell that starts with `%%say report.lead` calls this."""
        self._lead = re.sub(r"(?<!\n)\n(?![\n-])", " ", markdown)  # the lines of a paragraph, joined
        stale.refuse_if_stale()
        display(Markdown("> " + self._lead.replace("\n", "\n> ")), metadata={PART: "lead"})
        self._caveats_id = display({"text/html": ""}, raw=True, display_id=True).display_id  # `finish` fills this in

    def verdicts(self, job: str = "", only: Collection[str] = (), brief: bool = False) -> None:
        """Show the scenario and the headline's card, or every card if there is no headline.

        With `only`, show just the cards of these claims. `brief` gives each claim a line in place of its card, which
        can then stand beside its working. `job` says what was modelled, if not the scenario's jobs.
        """
        if only:
            display(HTML(part("cards", self._cards([only] if isinstance(only, str) else only), self._sources)))
            return
        opening = [claim.id for claim in self._own_claims if claim.headline] or self.claims
        facts = f"{job or self._jobs()} on {self.scenario.text('hardware.platform')}"
        claims = [each.record() for each in self.claims.values()] if brief else self._cards(opening)
        display(HTML(part("verdicts", self._title(), facts, claims, self._sources, brief)))

    def inputs(self, *names: str) -> None:
        """Show, with their origins, these keys and all that these questions read."""
        wanted: set[str] = set()
        for name in names:
            wanted.update([name] if "." in name else find_question(name).inputs(self.scenario))
        entries = {key: self.scenario.entry(key) for key in sorted(wanted, key=list(schema()).index)}
        self._cited |= {entry.source for entry in entries.values()}
        display(HTML(part("inputs", entries, schema())))

    def cite(self, source: str) -> str:
        """Add a source to the list at the end, and give Markdown that refers to it."""
        if source not in self._sources:
            raise InputError(f"{source} is not in sources.yaml. Add it there.")
        self._cited.add(source)
        return literal(f"[{source}]")

    def command(self, *words: str) -> str:
        """Markdown for a command on this run's scenario: `command("calc", "spares")`."""
        return code(shlex.join(["clusterbook", *words, *self._run.arguments]))

    def finish(self, results: xr.Dataset, **experiments: xr.Dataset | xr.DataArray) -> None:
        """Show any cards that are left, the sources and the command to rerun, and hand the results to the publisher.

        `results` holds scalars. Each experiment becomes a group of the NetCDF file.
        """
        cited = {key: source for key, source in self._sources.items() if key in self._cited}
        command = shlex.join(["clusterbook", "report", self._run.address, *self._run.arguments])
        # The verdicts come first, since what they read is part of the record.
        claims = [judgement.record() | {"report": self.name} for judgement in self.claims.values()]
        doubts = [doubt.text for doubt in self._record.doubts.values()]
        doubts += doubts_about_inputs(self.scenario, self._record.read)
        changed = results.attrs.get("formulas_changed", "").split(", ") + self.scenario.changed_formulas
        changed = [name for name in dict.fromkeys(changed) if name]
        if changed:
            doubts.insert(0, f"This is a what-if: it does not use the library's {join(changed)}, but your own.")
        unread = self._unread()
        if doubts or unread:
            self._show_caveats(doubts, unread)
        record = {
            "format": FORMAT,
            "report": self.name,
            "scenario": self._title(),
            "command": command,
            "answer": self._lead,
            "warnings": doubts + unread,
            "questions": list(dict.fromkeys(self._record.questions)),
            "formulas": sorted(self._record.formulas),
            "formulas_changed": changed,
            "claims": claims,
            "results": records(results)[0],
            "units": {name: variable.attrs.get("units", "number") for name, variable in results.data_vars.items()},
            "labels": {name: variable.attrs.get("long_name", name) for name, variable in results.data_vars.items()},
            **describe_inputs(self.scenario, self._record.read),
        }
        stored = netcdf_bytes(results.assign_attrs(scenario=self._title()), record["inputs"], experiments)
        carried = {"json": json.dumps(record, allow_nan=False), "netcdf": b64encode(stored).decode()}
        others = self._cards([name for name in self.claims if name not in self._shown])
        closing = part("closing", others, self._sources, cited, command, self._run.is_open)
        display({"text/html": closing, REPORT_TYPE: carried}, raw=True, metadata={PART: "closing"})

    def _jobs(self) -> str:
        scenario = self._run.scenario  # not the recorded one: to name the jobs is not to use them
        count, gpus = job_count(scenario), plural(active_gpus(scenario), "GPU")
        return f"a job of {gpus}" if count == 1 else f"{plural(count, 'job')} that share {gpus}"

    def _cards(self, names: Collection[str]) -> list[dict[str, Any]]:
        for name in names:
            if name not in self.claims:
                raise InputError(f"{name[:60]!r} is not a claim of this report. {suggest(name, self.claims)}")
        self._shown.update(names)
        return [self.claims[name].record() for name in names]

    def _unread(self) -> list[str]:
        """Sentences on the stated values that nothing read. A page is passed on, so they name no folder."""
        places = self.scenario.stated.items()
        stated = {key: Path(place).name if is_path(place) else "this run's changes" for key, place in places}
        return unused("This report", replace(self.scenario, stated=stated), self._record)

    def _show_caveats(self, doubts: list[str], unread: list[str]) -> None:
        """They are known only now, and belong under the lead."""
        caveats = HTML(part("caveats", doubts, unread))
        if self._caveats_id:
            update_display(caveats, display_id=self._caveats_id)
        else:
            display(caveats)

    def _title(self) -> str:
        changes = self._run.arguments.count("--set")
        return f"{self.scenario.name} with {plural(changes, 'change')}" if changes else self.scenario.name
