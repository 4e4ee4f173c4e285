"""Training logs that were copied from a page. All are synthetic."""

import pytest

from made_runs import EPOCH, make_run, megatron


@pytest.mark.parametrize("copied", ["```json\n{}\n```\n", "// loss\n{}"])
def test_json_that_was_copied_from_a_page(findings_of, copied):
    found = findings_of("run", copied.format([[EPOCH + 3 * n, n, 2.5] for n in range(1, 41)]))
    assert (found["steps"], found["step"]) == (40, 3)


def test_a_text_log_with_spaces_that_do_not_break(findings_of):
    log = megatron(make_run(steps=60).attempts[0])
    assert findings_of("run", log.replace(" ", "\xa0")) == findings_of("run", log)
