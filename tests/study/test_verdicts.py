import numpy as np
import pytest

from clusterbook import InputError, ask, judge, load, workbook
from clusterbook.models.failure.spares import with_reserve
from clusterbook.questions import find_question
from clusterbook.study.break_even import break_even
from clusterbook.study.ledger import Claim, ledger
from clusterbook.study.verdicts import as_claimed

PROMETHEUS = load()
CLAIMS = ledger()


def claim(**fields):
    return Claim(id="c", report="r", by="meta", source="PROM", text="t", **fields)


def about_the_job(reported):
    """job_mtbi is mtbi / 32,768, and mtbi is here uniform from 1 to 3 hours of the job."""
    given = {"failures.mtbi": {"value": "65536 h", "range": ["32768 h", "98304 h"], "origin": "assumed"}}
    return claim(question="interruptions", result="job_mtbi", comparator="at least", reported=reported, given=given)


@pytest.mark.parametrize(
    ("name", "verdict", "computed"),
    [
        ("spare-racks", "consistent", 523),
        ("spare-overhead", "consistent", 4888 / 37656),
        ("spare-overhead-of-active", "conflicts", 4888 / 32768),
        ("interruption-cut", "consistent", 1 - 192 / 47_000),
        ("interruption-firmware", "untestable", np.nan),
    ],
)
def test_claims_of_arithmetic(name, verdict, computed):
    judgement = judge(name, PROMETHEUS)
    assert (judgement.verdict, judgement.computed) == (verdict, pytest.approx(computed, nan_ok=True))


@pytest.mark.parametrize(("hours", "verdict"), [(1.5, "plausible"), (2.78, "plausible"), (2.82, "unlikely")])
def test_a_tenth_of_the_samples_divides_plausible_from_unlikely(hours, verdict):
    judgement = judge(about_the_job(f"{hours} h"), PROMETHEUS)
    assert (judgement.verdict, judgement.matters_most) == (verdict, "failures.mtbi")
    assert judgement.share == pytest.approx((3 - hours) / 2, abs=0.002)
    assert (judgement.break_even.low, judgement.break_even.high) == (
        pytest.approx(hours * 3600 * 32768, rel=2e-4),
        None,
    )
    assert judgement.reason.startswith("It holds")
    assert "the GPU time between interruptions is at least" in judgement.condition
    assert "the rest unchanged" in judgement.condition


def test_changing_a_premise_compares_and_does_not_judge():
    judgement = judge("spare-racks", load("prometheus", {"job.gpus": 6400}))
    assert (judgement.verdict, judgement.computed) == ("what-if", 102)


def test_restating_a_premise_changes_nothing():
    assert judge("interruption-cut", load("prometheus", {"failures.mtbi": "2820000 min"})).verdict == "consistent"


def test_changing_an_assumption_judges_anew():
    assert judge("spare-reserve", PROMETHEUS).verdict == "plausible"
    assert judge("spare-reserve", load("prometheus", {"failures.domain_repair": "90 d"})).verdict == "unlikely"


@pytest.mark.parametrize(("mtbi", "verdict"), [("1000 h", "unlikely"), ("1e6 h", "plausible")])
def test_pinning_an_unpublished_input_does_not_make_a_claim_arithmetic(mtbi, verdict):
    pinned = about_the_job("1 h").model_copy(update={"given": {"failures.mtbi": {"value": mtbi, "origin": "assumed"}}})
    assert judge(pinned, PROMETHEUS).verdict == verdict


def test_a_break_even_with_two_ends():
    found = break_even("spares", load("textbook"), "job.gpus", "domains_needed", lambda n: (n >= 400) & (n <= 600))
    assert (found.low, found.high) == (399 * 64 + 1, 600 * 64)


def test_rounding_never_puts_a_figure_on_the_wrong_side():
    row = claim(question="interruptions", result="cut", comparator="at least", reported="85%")
    assert (row.format(0.84996), row.format(0.8612)) == ("84.996%", "86.1%")


def test_millions_of_gpu_hours_are_written_as_claims_write_them():
    row = claim(question="cluster", result="gpu_time", comparator="at most", reported="30.84 million GPU-hours")
    assert (row.format(36.7e6 * 3600), row.format(9e5 * 3600)) == ("36.7 million GPU-hours", "900,000 GPU-hours")


@pytest.mark.parametrize("name", [name for name, row in CLAIMS.items() if row.question])
def test_no_check_reads_its_own_claims_result(name):
    row = CLAIMS[name]
    scenario = as_claimed(row, PROMETHEUS)
    read = find_question(row.question).inputs(scenario)
    assert [key for key in read if name in scenario.entry(key).claim.split()] == []

    # An input that nobody marked: it equals the reported figure, and the result merely repeats it.
    computed = float(find_question(row.question).answer(scenario)[row.result])
    numbers = {key: scenario[key] for key in read if isinstance(scenario[key], float)}
    repeated = [key for key, value in numbers.items() if value == pytest.approx(computed, rel=1e-9, abs=0)]
    assert [key for key in repeated if np.isclose(numbers[key], row.reported_value, atol=0).any()] == []


def test_values_are_marked_with_claims_that_exist():
    assert {entry.claim for entry in PROMETHEUS.entries.values()} <= {"", *CLAIMS}


def test_a_mistake_in_the_ledger_names_its_line(empty_folder):
    workbook.copy_to(empty_folder)
    row = "# mine\n- {id: a, report: r, by: me, source: PROM, text: t, question: spares, result: domains}"
    (empty_folder / "params/claims.yaml").write_text(row)
    with pytest.raises(InputError, match=r"claims\.yaml, line 2: give question, result, comparator and reported"):
        ledger()


@pytest.mark.parametrize(
    ("name", "evidence"),
    [
        ("spare-racks", "arithmetic"),
        ("spare-reserve", "measured"),
        ("deep-buffers", "modelled"),
        ("closed-loop-water", "assumed"),
        ("pod-upgrade", "none"),
    ],
)
def test_the_evidence_behind_a_verdict(name, evidence):
    assert judge(name, PROMETHEUS).record()["evidence"] == evidence


@pytest.mark.parametrize("name", [name for name, row in CLAIMS.items() if row.switch])
def test_a_claim_fails_or_gets_clearly_worse_with_its_mechanism_off(name):
    """Clearly worse is half the way from our figure to the claim's limit, or further."""
    row = CLAIMS[name]
    scenario, answer = as_claimed(row, PROMETHEUS), find_question(row.question).answer
    on, off = (float(answer(case)[row.result]) for case in (scenario, scenario.with_values(row.switch)))
    low, high = row.bounds
    margin_on, margin_off = (min(value - low, high - value) for value in (on, off))
    assert margin_off < min(margin_on / 2, margin_on)


def test_a_scenario_cannot_judge_a_claim_that_it_was_fitted_to():
    fitted = {"value": "2 d", "origin": "fitted", "claim": "spare-reserve goodput-pretraining"}
    scenario = load("prometheus", {"failures.repair": fitted})
    assert [judge(name, scenario).verdict for name in ("spare-reserve", "spare-racks")] == ["fitted", "consistent"]


def test_a_claim_about_another_cluster_is_judged_on_that_cluster(empty_folder):
    workbook.copy_to(empty_folder)
    values = "{job.gpus: 800, spares.slice: 8, spares.reserve: 10%, hardware.domain_gpus: 8}"
    (empty_folder / "params/vendor.yaml").write_text(f"extends: h100-cluster\nvalues: {values}")
    row = claim(scenario="vendor", question="spares", result="domains", comparator="at most", reported="110")
    assert (judge(row, PROMETHEUS).verdict, judge(row, PROMETHEUS).computed) == ("consistent", 110)
    larger = judge(row, load("vendor", {"job.gpus": 1600}))
    assert (larger.verdict, larger.computed) == ("what-if", 220)


def test_a_figure_can_be_read_alone():
    assert CLAIMS["building-size"].reported_text == "at most 3 tiers of switches"
    assert CLAIMS["blog-erasure"].format(8e-15) == "1 in 125 trillion chance of losing a stripe in a year"


def test_a_verdict_shows_the_claims_text_as_text():
    row = about_the_job("1 h").model_copy(update={"text": "<script>"})
    assert "&lt;script&gt;" in judge(row, PROMETHEUS)._repr_html_()


@pytest.mark.parametrize(
    ("hours", "verdict"),
    [(1.04, "unlikely"), (1.06, "plausible"), (2, "plausible"), (2.94, "plausible"), (2.96, "unlikely")],
)
def test_a_precise_figure_is_unlikely_only_in_the_tails(hours, verdict):
    """Of a uniform range from 1 to 3 h, the middle 95% lies between 1.05 and 2.95 h."""
    judgement = judge(about_the_job(f"{hours} h").model_copy(update={"comparator": "about", "tolerance": "1 s"}))
    assert (judgement.verdict, judgement.is_weak) == (verdict, False)
    assert ("within our range" in judgement.reason) == (hours == 2)
    assert judgement.rank == pytest.approx((hours - 1) / 2, abs=0.002)


def test_a_wide_range_is_called_a_weak_test_and_no_figure_lies_outside_it():
    given = {"failures.mtbi": {"value": "32768 h", "range": ["32768 h", "294912 h"], "origin": "assumed"}}
    fields = {"question": "interruptions", "result": "job_mtbi", "reported": "4 h", "tolerance": "1 s"}
    judgement = judge(claim(comparator="about", given=given, **fields))
    assert "weak" in judgement.reason
    assert (judgement.computed, judgement.computed_text) == (3600, "5 h")
    assert judgement.interval == pytest.approx((1.4 * 3600, 8.6 * 3600), rel=0.01)


def test_only_an_input_that_moves_the_result_is_named():
    """`interruptions` reads dozens of ranged inputs, and job_mtbi depends on one of them."""
    assert judge(about_the_job("2 h")).influence == {"failures.mtbi": pytest.approx((1.1 * 3600, 2.9 * 3600), rel=0.01)}


def test_outside_what_was_checked_a_miss_is_not_blamed_on_the_claimant():
    def verdict(gpus):
        given = {"collective.gpus": gpus}
        return judge(claim(question="collective", result="time", comparator="at most", reported="1 ns", given=given))

    checked, beyond = verdict(8), verdict(65536)
    assert (checked.verdict, beyond.verdict) == ("unlikely", "untestable")
    assert ("cannot tell" in beyond.reason, beyond.break_even) == (True, None)


def test_our_own_error_is_never_a_condition_of_a_claim():
    step = ask("step", "llama3").step.item()
    fields = {"question": "step", "result": "step", "comparator": "at most", "reported": f"{0.8 * step} s"}
    judgement = judge(claim(scenario="llama3", **fields))
    assert judgement.is_mostly_our_error
    assert "quantile" not in f"{judgement.matters_most} {judgement.break_even!r}"


@pytest.mark.parametrize("scenario", ["", "textbook"])
def test_a_verdict_on_a_changed_formula_is_a_what_if(scenario):
    row = CLAIMS["spare-racks"].model_copy(update={"scenario": scenario})
    changed = PROMETHEUS.with_formulas({"with_reserve": lambda needed, reserve: 2 * needed})
    record = judge(row, changed).record()
    assert (record["verdict"], record["formulas_changed"], record["computed"]) == ("what-if", ["with_reserve"], 1024)
    assert "with_reserve" in record["reason"]


def test_a_formula_that_is_restated_or_not_used_changes_no_verdict():
    restated = PROMETHEUS.with_formulas({"with_reserve": with_reserve}, same_as_ours=["with_reserve"])
    assert judge("spare-racks", restated).verdict == "consistent"
    unused = PROMETHEUS.with_formulas({"generator_goodput": lambda *arguments: 0.5})
    assert judge("spare-racks", unused).verdict == "consistent"


@pytest.mark.parametrize("name", [name for name, row in CLAIMS.items() if row.headline or row.reproduced_with])
def test_a_reproduction_gives_the_claim_and_plays_no_part_in_its_verdict(name):
    row, judgement = CLAIMS[name], judge(name)
    reproduced = judgement.record()["reproduced"]
    laid_over, shipped = load("prometheus", reproduced["with"]), load("prometheus-reproduced")
    assert ask(row.question, as_claimed(row, laid_over))[row.result] == pytest.approx(reproduced["value"])
    assert [key for key in reproduced["with"] if shipped[key] != laid_over[key]] == []
    assert row.meets(ask(row.question, as_claimed(row, shipped))[row.result])
    if row.comparator == "about":
        assert reproduced["value"] == pytest.approx(row.reported_value, rel=0.05)
    assert row.meets(reproduced["value"])
    unfitted = judge(row.model_copy(update={"reproduced_with": {}}))
    assert (unfitted.verdict, unfitted.interval) == (judgement.verdict, judgement.interval)


def test_a_what_if_that_no_longer_gives_the_old_wait_does_not_judge_the_new_one():
    faster = load("prometheus", {"storage.copy_bandwidth": "1 Tb/s"})
    assert ask("ingestion", faster).before < 0.5 * PROMETHEUS["storage.ingest_before"]
    assert judge("ingestion-longest-value", faster).verdict == "what-if"


def test_a_figure_may_be_written_as_claimants_write_it():
    row = claim(question="cluster", result="cost", comparator="between", reported=("$5.5 million", "2 billion USD"))
    assert row.bounds == (5.5e6, 2e9)
    with pytest.raises(InputError, match="4 billion"):
        load("textbook", {"storage.dataset": "4 billion"})
