"""The sets in a course folder of an earlier release still grade as they did.

`released/` has their code cells, and in `scores.json` some answers with the points that 0.2.0
gave. Add to it, and never remake it.
"""

import json

import pytest

from tests.support.problem_sets import EVER_SET, RELEASED, TODAY, model, whole_score

SCORES = json.loads((RELEASED / "scores.json").read_bytes())


@pytest.mark.parametrize("key", [key for key in EVER_SET if key not in TODAY])
def test_right_and_wrong_answers_earn_what_they_did(key):
    assert whole_score(key, model(key)) == EVER_SET[key].points
    recorded = {code: points for exercise, points, code in SCORES if exercise == key}
    assert min(recorded.values()) < EVER_SET[key].points
    assert {code: float(whole_score(key, code)) for code in recorded} == recorded
