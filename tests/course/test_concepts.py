"""The concept questions are well made."""

from collections import Counter

import pytest

from bayeslab import concepts
from bayeslab.concepts.bank import ConceptQuestion, Option, read_questions
from bayeslab.concepts.view import to_html
from tests.support.chapters import NUMBERS, headings, read_chapter

each_chapter = pytest.mark.parametrize("number", NUMBERS)


@each_chapter
def test_each_question_has_one_right_option_and_names_each_mistake(number):
    questions = read_questions(number)
    assert len(questions) >= 4
    for question in questions:
        errors = [option.error for option in question.options]
        assert errors.count("") == 1
        assert len(set(errors)) == len({option.text for option in question.options}) >= 3
        assert question.section in headings(read_chapter(number))


def test_neither_the_place_nor_the_length_of_an_option_gives_it_away():
    questions = [question for number in NUMBERS for question in read_questions(number)]
    right = [next(option for option in each.options if not option.error) for each in questions]
    assert max(Counter(option.letter for option in right).values()) <= 0.4 * len(questions)
    longest = [max(each.options, key=lambda option: len(option.text)) for each in questions]
    assert len(set(longest) & set(right)) <= 0.3 * len(questions)


def test_text_stays_text():
    html = to_html([ConceptQuestion("q", "<i>", "<i>", [Option("A", "<i>", "<i>", mistake="<i>")])])
    assert html.count("&lt;i&gt;") == 5


def test_a_chapter_that_does_not_exist_is_named():
    with pytest.raises(ValueError, match="no questions for chapter 9"):
        concepts.ask(chapter=9)
