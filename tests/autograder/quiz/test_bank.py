"""The written questions are well made, and students have not seen them."""

import pytest

from autograder.quiz.catalogue import CHAPTERS, catalogue
from autograder.quiz.drawing import versions
from autograder.quiz.marks import marks
from tests.support.notebooks import ROOT

WRITTEN = [item for item in catalogue().values() if not item.kind]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_chapter_has_enough_for_a_quiz_and_two_exams(chapter):
    styles = [item.style for item in WRITTEN if item.chapter == chapter]
    assert (styles.count("concept"), styles.count("interpretation")) == (4, 3)


def test_neighbours_have_other_figures_or_another_right_letter():
    for item in WRITTEN:
        drawn = versions(item, "seed")[:4]
        assert len({(each.text, marks(each)[0].answer) for each in drawn}) == 4, item.name
        assert len({sum(mark.points for mark in marks(each)) for each in drawn}) == 1


def test_the_keys_letter_is_the_right_options_and_each_other_names_its_own_mistake():
    for item in (item for item in WRITTEN if item.style == "concept"):
        for drawn in versions(item, "seed"):
            [mark] = marks(drawn)
            assert drawn.options["ABCD".index(mark.answer)].text == item.written["right"]
            assert len({name for wrong in mark.wrong for name in wrong.names}) == 3


def test_none_is_in_anything_that_students_get_or_see():
    patterns = ("course/**/*.toml", "course/*.ipynb", "release/*/*.ipynb", "lectures/*.ipynb")
    seen = "".join(path.read_text("utf-8") for each in patterns for path in ROOT.glob(each))
    for item in WRITTEN:
        assert max(item.written["text"].split(". "), key=len) not in seen
