"""`extends` as a list, and the changes of the catalogue."""

import json
import os
import shlex
from pathlib import Path

import pytest

from clusterbook import AnswerWarning, InputError, ask, load, search
from clusterbook.cli.common import changes
from clusterbook.scenario import shipped
from clusterbook.scenario.layers import CHANGES, read_layers
from clusterbook.scenario.stated import as_options, moved, plain_values
from clusterbook.study.ledger import sources


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, extends, **values):
    Path(name).write_text(json.dumps({"extends": extends, "values": {"recovery": values}}))
    return name


def test_later_files_lie_over_earlier_ones_and_values_over_all():
    write("a.yaml", None, restart="1 min", detection="1 s")
    write("b.yaml", None, restart="2 min")
    assert load(["a.yaml", "b.yaml"])["recovery.restart"] == 120
    assert load(["b.yaml", "a.yaml"])["recovery.restart"] == 60
    both = load(write("c.yaml", ["h100-cluster", "a.yaml", "b.yaml", "fp8"], stall="7 s"), {"recovery.restart": "3 s"})
    assert [both[f"recovery.{key}"] for key in ("restart", "detection", "stall")] == [3, 1, 7]
    assert (both["job.precision"], both.name, load(["a.yaml", "fp8"]).name) == ("fp8", "c", "a + fp8")


def test_a_shared_base_does_not_undo_the_earlier_file():
    write("base.yaml", None, restart="9 min")
    a, b = write("a.yaml", "base.yaml", restart="1 min"), write("b.yaml", "base.yaml", stall="5 s")
    assert load([a, b])["recovery.restart"] == 60
    assert load([a, "base.yaml"])["recovery.restart"] == 540


def test_a_change_needs_no_extends_but_a_scenario_does():
    Path("mine.yaml").write_text("values: {job.gpus: 64}")
    assert load(["textbook", "mine.yaml"])["job.gpus"] == 64
    with pytest.raises(InputError, match="extends must name a scenario"):
        load("mine.yaml")


def test_a_list_that_cannot_be_followed_is_refused():
    with pytest.raises(InputError, match="Did you mean elastic"):
        load(["h100-cluster", "elastik"])
    with pytest.raises(InputError, match="extends cannot be"):
        load(write("a.yaml", [["fp8"]]))
    with pytest.raises(InputError, match="circle"):
        load(write("a.yaml", ["fp8", "a.yaml"]))
    for level in range(15):
        write(f"{level}.yaml", [f"{level + 1}.yaml"] * 9 if level < 14 else None)
    with pytest.raises(InputError, match="over 200 files"):
        load("0.yaml")


def test_a_deadline_may_be_written_as_a_date():
    dated = {"job.deadline": "2031-06-30"}
    for values in (dated, plain_values(dated)):
        s = load("textbook", values)
        assert (s["job.due_date"], s.text("job.deadline")) == ("2031-06-30", "never")


def test_a_change_that_an_answer_does_not_read_is_named():
    with pytest.warns(AnswerWarning, match=r"spares does not read job.precision here \(from fp8\)"):
        ask("spares", load(["h100-cluster", "fp8"]))


@pytest.mark.parametrize("name", shipped(CHANGES))
def test_a_shipped_change_gives_its_reasons_and_is_read_whole(name, recwarn):
    [layer] = read_layers(name, "test")
    for entry in layer.entries.values():
        assert entry.origin != "yours" and (entry.why or entry.source)
        assert entry.source in ("", *sources())
    ask("cluster", load(["h100-cluster", name]))
    assert not [warning for warning in recwarn if "does not read" in str(warning.message)]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("elastic training", "elastic"),
        ("asynchronous checkpointing", "async-checkpoint"),
        ("in-memory checkpoint", "memory-checkpoint"),
        ("hot spares", "fast-restart"),
        ("auto resume", "automatic-recovery"),
        ("torchft", "paft"),
        ("multi-datacenter", "diloco"),
        ("Float8", "fp8"),
    ],
)
def test_a_change_is_found_by_what_people_call_it(words, name):
    assert search(words).index[0] == name


@pytest.mark.parametrize("name", ["run 1, final.csv", "lr=3e-4,bs=512.csv", "[a]  b: 'c' \"d\" #1 🙂.log"])
@pytest.mark.parametrize("written", [lambda name: name, lambda name: [name]])
def test_any_file_name_survives_the_rerun_command(name, written):
    Path(name).touch()
    extends, values = moved(["h100-cluster", "fp8"], plain_values({"job.logs": written(name)}), Path(), os.path.relpath)
    base, flag, change, _, value = shlex.split(shlex.join(as_options(extends, values)))
    assert (base, flag, change) == ("h100-cluster", "--with", "fp8")
    assert load(base, changes([value]))["job.logs"] == (str(Path(name).absolute()),)
