import numpy as np
import pytest
import yaml

from clusterbook import workbook
from clusterbook.logs import fault_fit, fault_statistics
from clusterbook.logs.faults import read_faults
from clusterbook.tables import Reading
from fault_evidence import evidence

DAY = 86_400
STORED = yaml.safe_load(workbook.measured("faults.yaml").read_text())


@pytest.mark.slow
def test_the_stored_figures_are_what_the_trace_gives(traces):
    fresh = evidence(traces)
    assert fresh["down_each_day"] == STORED["down_each_day"]
    assert fresh["swing_of_counts"] == pytest.approx(STORED["swing_of_counts"], rel=1e-4)
    for name, period in STORED["periods"].items():
        again = fresh["periods"][name]
        assert again["down_shares"] == pytest.approx(period["down_shares"], rel=1e-4)
        assert np.array(list(again["values"].values())) == pytest.approx(
            np.array(list(period["values"].values())), 1e-4
        )
        for finding, value in period["findings"].items():
            drawn = finding.startswith("down_p99_model_")  # another numpy may draw other logs
            assert again["findings"][finding] == pytest.approx(value, rel=0.25 if drawn else 1e-4), finding


def test_the_trace_reads_as_it_was_counted_by_other_means():
    found = STORED["periods"]["year"]["findings"]
    assert (found["faults"], found["outages"], round(found["rate_per_1000_node_days"], 2)) == (584, 582, 4.18)
    assert (found["repair_mean"], found["repair_median"]) == pytest.approx((5.5 * DAY, 0.85 * DAY), rel=0.01)
    assert (found["burst_share"], found["refail_share"]) == pytest.approx((0.27, 0.22), abs=0.005)
    assert (found["down_p99_observed"], found["down_p99_independent"]) == (31, 17)


def test_the_fit_closes_most_of_the_gap_and_its_interval_holds_the_year():
    found = STORED["periods"]["year"]["findings"]
    assert abs(found["down_p99_model"] - 31) < (31 - 17) / 2
    assert found["down_p99_model_low"] <= 31 <= found["down_p99_model_high"]


@pytest.mark.parametrize(("window", "spell"), [(60, 7 * DAY), (3600, 60 * DAY)])
def test_neither_the_window_nor_the_spell_sets_the_result(traces, monkeypatch, window, spell):
    monkeypatch.setattr(fault_statistics, "BURST_WINDOW", window)
    monkeypatch.setattr(fault_fit, "SPELL", spell)
    log = read_faults([traces / "faults/fault_trace.json"], Reading(time_unit="d"))
    fit = fault_fit.fit_faults(log.faults, 400, 8, log.begin, log.end, simulate=False)
    assert fit.figures["down_p99_model"].value == STORED["periods"]["year"]["findings"]["down_p99_model"]
