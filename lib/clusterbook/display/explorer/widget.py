"""The explorer's controls. Every action ends in `_draw`, which shows one `State`: so values and answer always agree."""

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from clusterbook.display.explorer.curve import curve_svg
from clusterbook.display.explorer.markup import bullets, paragraph, side_by_side
from clusterbook.display.explorer.row import Row
from clusterbook.display.explorer.save_bar import SaveBar
from clusterbook.display.explorer.saving import Saving, describe_change
from clusterbook.display.explorer.state import CHANGES, State, work_out
from clusterbook.display.explorer.trials import by_effect, nearest_allowed
from clusterbook.display.parameters import refuse_other_parameters
from clusterbook.display.text import plural
from clusterbook.errors import InputError
from clusterbook.questions import NAMES, Question, find_question
from clusterbook.scenario import Scenario, fmt, load, schema, shipped
from clusterbook.scenario.layers import files_of, flatten

RULE = "1px solid var(--jp-border-color2, #ddd)"


class Explorer(widgets.VBox):
    """One result against one input, for a shipped scenario or one in the working folder."""

    def __init__(
        self, scenario: str | Path | None, values: Mapping[str, Any] | None = None, question: str = "goodput"
    ) -> None:
        refuse_other_parameters()
        load(scenario, values)  # a mistake here is the notebook's, and stops its cell
        self.changes: dict[str, Any] = {name: written for name, written, _ in flatten(values or {}, "", "values")}
        self.base: Scenario | None = None  # None while the chosen file does not load
        self.state = State()
        self.rows: dict[str, Row] = {}
        self._order: list[str] = []
        self._busy = False
        self._refused = ""  # what was last typed, if it was not taken
        self._versions: dict[Path, int] = {}  # of the files behind `base`
        super().__init__(self._lay_out(None if scenario is None else str(scenario), find_question(question)))
        self._connect()
        self._act(self._open)

    @property
    def _asked(self) -> Question:
        return find_question(self.question.value)

    def _lay_out(self, scenario: str | None, question: Question) -> list[widgets.Widget]:
        questions = [name for name in NAMES if find_question(name).broadcasts]  # simulations cannot keep up
        if question.name not in questions:
            raise InputError(f'{question.name} is too slow for sliders. Use ask("{question.name}", scenario).')
        self.scenario = _dropdown("Scenario", _scenarios(scenario), scenario)
        self.question = _dropdown("Question", questions, question.name)
        self.result, self.against = _dropdown("Plot"), _dropdown("against")
        self.panel_title = widgets.HTML()
        self.panel = widgets.VBox(layout={"max_height": "28em", "border_top": RULE, "border_bottom": RULE})
        self.status, self.caveats, self.changed = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.plot = widgets.Image(format="svg+xml", layout={"width": "100%", "max_width": "40em"})
        self.save_bar = SaveBar(self._prepare_to_save, on_saved=lambda path: self._act(self._open_saved, path))
        self.reset_button = widgets.Button(description="Undo all changes")
        inputs_layout = {"flex": "1 1 28em", "min_width": "0", "margin": "0 1.5em 0.5em 0"}
        inputs = widgets.VBox([self.panel_title, self.panel], layout=inputs_layout)
        answer = widgets.VBox([self.status, self.plot, self.caveats], layout={"flex": "1 1 24em", "min_width": "0"})
        return [
            side_by_side(self.scenario, self.question),
            side_by_side(self.result, self.against),
            side_by_side(inputs, answer),
            self.changed,
            self.reset_button,
            self.save_bar,
        ]

    def _connect(self) -> None:
        self.scenario.observe(lambda _: self._act(self._open), "value")
        self.question.observe(lambda _: self._act(self._start_afresh), "value")
        self.result.observe(lambda _: self._act(self._start_afresh), "value")
        self.against.observe(lambda _: self._act(lambda: None), "value")
        self.reset_button.on_click(lambda _: self._act(self._reset))

    def _act(self, action: Callable[..., None], *arguments: Any) -> None:
        """Do what the user asked, then draw. Widgets that this sets do not start another action."""
        if self._busy:
            return
        self._busy = True
        try:
            self.save_bar.clear()
            self._refused = ""
            if self._is_out_of_date():
                self._open()
            for row in self.rows.values():
                row.say("")
            action(*arguments)
            self._draw()
        except Exception as error:  # a fault of ours must not leave an old answer beside new values
            self.state = State(refusal=f"{type(error).__name__}: {error}")
            self._draw()
            raise
        finally:
            self._busy = False

    # What the user can do

    def _open(self) -> None:
        """Read the chosen scenario. Unsaved changes are kept, and apply to it."""
        self.base = None
        try:
            self._versions = {path: _version(path) for path in files_of(self.scenario.value)}
            self.base = load(self.scenario.value)
        except InputError as error:
            self.state = State(refusal=str(error))
        self._start_afresh()

    def _is_out_of_date(self) -> bool:
        return any(_version(path) != version for path, version in self._versions.items())

    def _reset(self) -> None:
        self.changes = {}
        self._open()

    def _start_afresh(self) -> None:
        """Answer again, and let `_draw` rank the inputs anew."""
        self._order = []
        if self.base is not None:
            self.state = work_out(self._asked, self.base, self.changes)

    def _enter(self, name: str, text: str) -> None:
        if refusal := self._change(name, text):
            self.rows[name].say(f"{refusal} It stays as shown.")
            self._refused = f"{text!r} was not taken as the {schema()[name].label}. {refusal}"

    def _slide(self, name: str, text: str) -> None:
        before = self.state.scenario
        refusal = self._change(name, text)
        if refusal and before is not None:
            allowed = nearest_allowed(self._asked, before, self.result.value, name, self.rows[name].stops, text)
            if allowed != before.text(name):
                self._change(name, allowed)
            self.rows[name].say(f"Not {text}: {refusal}")

    def _change(self, name: str, text: str) -> str:
        """Take a new value, or give the reason why not. Where there is no answer to lose, any valid value is taken."""
        if self.base is None:  # its file has just been broken
            return self.state.refusal
        changes = self.changes | {name: text}
        others = {key: written for key, written in self.changes.items() if key != name}
        if text == self.base.text(name) == self.base.with_values(others).text(name):
            changes = others  # back where it was, with its range and reason
        state = work_out(self._asked, self.base, changes)
        if state.scenario is None or (state.refusal and not self.state.refusal):
            return state.refusal.removeprefix(f"{CHANGES}: ").removeprefix(f"{name}: ")
        if self.state.refusal and not state.refusal:
            self._order = []
        self.changes, self.state = changes, state
        self._place_new_rows(after=name)
        return ""

    def _prepare_to_save(self, path: Path) -> Saving:
        if refused := self._refused:  # to click Save is also to leave the box, so the two come at once
            self._refused = ""
            raise InputError(f"{refused} Type it again, or press Save to go on without it.")
        if self._is_out_of_date():
            self._act(lambda: None)
        if self.state.refusal:
            raise InputError("these values have no answer. Mend them first.")
        return Saving(path, self.scenario.value, dict(self.changes), self._described_changes())

    def _open_saved(self, path: Path) -> None:
        self.scenario.options = _scenarios(str(path))
        self.scenario.value = str(path)
        self._reset()

    # What is shown

    def _draw(self) -> None:
        numbers = [name for name, result in self._asked.results.items() if result.unit not in ("text", "choice")]
        _offer(self.result, {name: self._asked.label(name) for name in numbers})
        self._draw_rows()
        self._draw_answer()
        described = self._described_changes()
        heading = paragraph(f"Your changes to {self.scenario.label}, not yet saved:")
        self.changed.value = heading + bullets(described) if described else ""
        self.reset_button.layout.display = None if self.changes else "none"

    def _draw_rows(self) -> None:
        s, keys = self.state.scenario, self.state.keys
        if s is None:
            self._order, self.panel.children, self.panel_title.value = [], [], ""
            return
        if not self._order:
            self._order = keys if self.state.refusal else by_effect(self._asked, s, self.result.value, keys)
        for name in self._order:
            if name not in self.rows:
                self.rows[name] = self._new_row(name)
            self.rows[name].show(s)
        self.panel.children = [self.rows[name] for name in self._order]
        ranked = "" if self.state.refusal else ", those that move the answer most first"
        self.panel_title.value = paragraph(f"{plural(len(self._order), 'input')}{ranked}:")

    def _new_row(self, name: str) -> Row:
        return Row(
            schema()[name],
            on_enter=lambda key, text: self._act(self._enter, key, text),
            on_slide=lambda key, text: self._act(self._slide, key, text),
        )

    def _place_new_rows(self, after: str) -> None:
        """A switch may bring other inputs into play. They appear beneath it, and the rest stay where they are."""
        if after in self._order:
            kept = [name for name in self._order if name in self.state.keys or name == after]
            new = [name for name in self.state.keys if name not in kept]
            position = kept.index(after) + 1
            self._order = [*kept[:position], *new, *kept[position:]]

    def _draw_answer(self) -> None:
        s = self.state.scenario
        self.caveats.value = "".join(paragraph(f"Warning: {caveat}") for caveat in self.state.caveats)
        if s is None or self.state.refusal:
            way_back = "Change a value, undo all changes, or choose another scenario or question."
            if s is None:
                way_back = "Choose another scenario, or mend the file and choose it again."
            self.status.value = paragraph(f"No answer: {self.state.refusal}", problem=True) + paragraph(way_back)
            self.plot.layout.display, self.plot.value = "none", b""
            return
        result = self.result.value
        now, about = float(self.state.answer[result]), self._asked.results[result]
        label = self._asked.label(result)
        subject = self.scenario.label + (f" with {plural(len(self.changes), 'change')}" if self.changes else "")
        self.status.value = f"<b>{escape(label)} is {escape(fmt(now, about.unit))}</b> for {escape(subject)}"
        self.status.value += paragraph(about.meaning) if label != about.meaning else ""
        numeric = [name for name in self._order if schema()[name].numeric]
        _offer(self.against, {name: schema()[name].label for name in numeric}, preferred="job.gpus")
        self.plot.value = curve_svg(self._asked, s, result, self.against.value, now)
        self.plot.layout.display = None

    def _described_changes(self) -> list[str]:
        if self.base is None or self.state.scenario is None:
            return [f"{schema()[name].label} {written}" for name, written in self.changes.items()]
        return [describe_change(name, self.base, self.state.scenario) for name in self.changes]


def _version(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def _scenarios(current: str | None) -> list[tuple[str, str | None]]:
    files = sorted(str(path) for pattern in ("[!.]*.yaml", "[!.]*.yml") for path in Path().glob(pattern))
    return [(name or "defaults", name) for name in dict.fromkeys([*shipped(), *files, current])]


def _dropdown(description: str, options: list[Any] | None = None, value: Any = None) -> widgets.Dropdown:
    return widgets.Dropdown(options=options or [], value=value, description=description, layout={"width": "32em"})


def _offer(choice: widgets.Dropdown, labels: dict[str, str], preferred: str = "") -> None:
    """Give a list new options, keeping its choice if that is still among them."""
    options = [(label, value) for value, label in labels.items()]
    if list(choice.options) != options:
        chosen = next(value for value in (choice.value, preferred, *labels) if value in labels)
        choice.options = options
        choice.value = chosen
