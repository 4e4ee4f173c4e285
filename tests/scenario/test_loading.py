import pytest
import yaml

from clusterbook import InputError, ask, load, workbook
from clusterbook.scenario import schema, shipped
from clusterbook.study.ledger import sources
from clusterbook.study.records import describe_inputs

EXAMPLE = """\
extends: prometheus
values:
  job: {gpus: 100000}
  failures:
    mtbi: 54,000 GPU-hours
    repair: {value: 3 d, range: [1 d, 7 d], origin: assumed, why: vendor swap times – café}
  spares.reserve: 2%
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_people_save_it(tmp_path, encoding, newline):
    (path := tmp_path / "mine.yaml").write_bytes(EXAMPLE.replace("\n", newline).encode(encoding))
    s = load(path)
    assert (s.name, s["job.gpus"], s["failures.mtbi"], s["spares.slice"]) == ("mine", 100_000, 54_000 * 3600, 64)
    repair = s.entry("failures.repair")
    assert (repair.range, repair.origin, repair.why) == ((86_400, 604_800), "assumed", "vendor swap times – café")
    assert [s.entry(key).origin for key in ("job.gpus", "spares.slice")] == ["yours", "published"]


@pytest.mark.parametrize(
    ("values", "line", "message"),
    [
        ("failures.mtbii: 5 h", 3, "Did you mean failures.mtbi"),
        ("gpus_per_domain: 5", 3, "Did you mean collective.gpus_per_domain"),
        ("job: {gpus: 100,000}", 3, "gpus: Inside .* a comma splits"),
        ("job.gpus: {value: 8, range: [1,024, 2048]}", 3, "comma splits"),
        ("job.gpus: 8\n  job.gpus: 16", 4, "given twice"),
        ("job.gpus: 8\n  job:\n    gpus: 16", 5, "given twice"),
        ("job.gpus:", 3, "job.gpus: needs one value"),
        ("job.gpus: 0", 3, "at least 1"),
        ("job: 5", 3, "It is a section"),
        ("spares.reserve: 2", 3, "at most 100%"),
        ("failures.repair: -1 d", 3, "more than 0 s"),
        ("failures.repair: .nan", 3, "not a number"),
        ("failures.repair: 5 GB", 3, "unit that fits"),
        ("failures.repair: {value: 9 d, range: [1 d, 7 d]}", 3, "hold the value"),
        ("failures.repair: {value: 3 d, origin: guessed}", 3, "not an origin"),
        ("failures.repair: {value: 3 d, why: one, two}", 3, "Quote text"),
        ("hardware.platform: catalna", 3, "Did you mean catalina"),
        ("job.gpus: 8\n\tspares.slice: 8", 4, "not valid YAML"),
        ("job.gpus: " + "[" * 20 + "]" * 20, 3, "nested more than"),
        ("job: &loop {gpus: *loop}", 3, "aliases"),
    ],
)
def test_mistakes_name_file_line_and_fix(tmp_path, values, line, message):
    (path := tmp_path / "bad.yaml").write_text(f"extends: prometheus\nvalues:\n  {values}\n")
    with pytest.raises(InputError, match=f"bad.yaml, line {line}: .*{message}"):
        load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a scenario"),
        ("values: {}", "extends must name"),
        ("extends: prometheus\njob.gpus: 8", "does not belong at the top"),
        ("extends: promethus", "Did you mean prometheus"),
        ("extends: missing.yaml", "there is no file"),
        ("extends: bad.yaml", "in a circle"),
        ("extends: null\n#" + "x" * 1_000_000, "limit of 1 MB"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9)), "aliases"),
    ],
    ids=range(8),
)
def test_files_that_are_no_scenario(tmp_path, text, message):
    (path := tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load(path)


def test_paths_are_relative_to_the_file_that_names_them(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/base.yaml").write_text("extends: textbook\nvalues: {job.gpus: 64, storage.trace: t.csv}")
    (tmp_path / "top.yaml").write_text("extends: site/base.yaml\nvalues: {spares.reserve: 0%}")
    s = load(tmp_path / "top.yaml", {"spares.slice": 32})
    assert (ask("spares", s).domains, s["storage.trace"]) == (2, str(tmp_path / "site/t.csv"))


def test_a_platform_comes_in_beneath_the_values_beside_it():
    s = load("prometheus", {"hardware.memory": "94 GB", "hardware.platform": "h100"})
    assert (s["hardware.domain_gpus"], s["hardware.memory"]) == (8, 94e9)


def test_a_file_adds_a_platform(tmp_path):
    (tmp_path / "wide.yaml").write_text("extends: gb300\nvalues: {hardware.domain_gpus: 144}")
    (tmp_path / "mine.yaml").write_text("extends: h100-cluster\nvalues: {hardware.platform: wide.yaml}")
    s = load(tmp_path / "mine.yaml")
    assert (s["hardware.platform"], s["hardware.domain_gpus"], s["hardware.gpu_power"]) == ("wide", 144, 1400)


def test_a_platform_given_in_place_only_assumes_the_rest():
    s = load("prometheus", {"hardware": {"platform": "x", "domain_gpus": 64, "memory": "1 TB", "domain_power": "1 MW"}})
    assert s.entry("hardware.gpu_power").origin == "assumed"


def test_a_fitted_value_becomes_assumed_on_another_platform():
    fitted = load("h100-cluster", {"failures.mtbf": {"value": "9000 h", "origin": "fitted", "why": "my log"}})
    moved = {name: fitted.with_values({"hardware.platform": name}).entry("failures.mtbf") for name in ("h100", "gb300")}
    assert (moved["h100"].origin, moved["gb300"].origin, moved["gb300"].value) == ("fitted", "assumed", 9000 * 3600)


@pytest.mark.parametrize(("base", "origin"), [("h100-cluster", "fitted"), ("gb300-cluster", "assumed")])
def test_so_does_one_whose_own_file_changes_platform(base, origin):
    values = {"failures.mtbf": {"value": "9000 h", "origin": "fitted", "platform": "h100"}}
    assert load(base, values).entry("failures.mtbf").origin == origin


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_scenario_gives_every_number_an_origin(name):
    known = sources()
    for key, entry in load(name).entries.items():
        assert entry.origin != "yours", key
        assert entry.source in known if entry.origin in ("published", "measured") else entry.why, key
        assert not entry.source or entry.source in known, key


@pytest.mark.parametrize("name", shipped())
def test_papermills_own_yaml_reader_gives_the_same_scenario(name):
    parameters = yaml.safe_load(workbook.params()[name].read_text())
    injected = load(parameters["extends"], parameters["values"])
    assert describe_inputs(injected, schema())["inputs"] == describe_inputs(load(name), schema())["inputs"]


def test_no_figure_of_the_blog_is_in_prometheus():
    assert [key for key, entry in load().entries.items() if entry.source == "BLOG"] == []
