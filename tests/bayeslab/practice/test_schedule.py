"""The order of practice, and the problems whose answer is "unknown"."""

import re
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.practice import kinds, schedule, text
from bayeslab.practice.diagnosis import Outcome, judge_steps
from bayeslab.practice.problem import draw
from bayeslab.practice.wording import number

UNKNOWN = [kind for mix in kinds.UNKNOWN.values() for kind in mix]

quick = settings(max_examples=10)
seeds = st.integers(0, 2**32)


@pytest.mark.parametrize("chapter", kinds.UNKNOWN)
@quick
@given(seeds)
def test_the_first_six_problems_revise_and_have_an_unknown_and_none_looks_ahead(chapter, seed):
    own, unknown = schedule.BY_CHAPTER[chapter - 1], kinds.UNKNOWN[chapter]
    drawn = list(islice(schedule.mixed(chapter, own, unknown, Random(seed)), 60))
    earlier = {kind for mix in schedule.BY_CHAPTER[: chapter - 1] for kind in mix}
    taught = {kind for each in range(1, chapter + 1) for kind in kinds.UNKNOWN[each]}
    assert drawn[0] is own[0]
    assert [kind for kind in drawn[:6] if kind in UNKNOWN] == [unknown[0]]
    assert chapter == 1 or earlier & set(drawn[:6])
    assert {*own, *taught} <= set(drawn) <= {*own, *taught, *earlier}


@quick
@given(seeds)
def test_a_round_of_review_visits_every_chapter(seed):
    drawn = set(islice(schedule.review(Random(seed)), 7))
    assert all(drawn & set(mix) for mix in (*schedule.BY_CHAPTER, UNKNOWN))


@pytest.mark.parametrize("kind", UNKNOWN, ids=lambda kind: kind.__name__)
@quick
@given(seeds)
def test_an_unknown_is_shown_to_be_so_by_two_answers_that_both_fit(kind, seed):
    problem = draw(kind, Random(seed))
    first, second = map(float, re.findall(r"be ([\d.]+\d)", problem.steps[-1].why_unknown))
    assert first != second
    assert 0 < min(first, second) < max(first, second) <= 1
    assert not re.search(r"\bnan\b", text.on_paper(problem), re.IGNORECASE)

    right = ["unknown" if step.why_unknown else number(step.answer) for step in problem.steps]
    wrong = ["0.5" if step.why_unknown else "unknown" for step in problem.steps]
    for typed, outcome in (right, Outcome.RIGHT), (wrong, Outcome.WRONG):
        assert {verdict.outcome for verdict in judge_steps(problem, typed).values()} == {outcome}
