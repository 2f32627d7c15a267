"""An exam as Chromium lays it out for printing."""

import re

import pytest

from autograder.common.files import write_files
from autograder.quiz.catalogue import CHAPTERS
from autograder.quiz.planning import Plan, choose
from autograder.quiz.printing import files

# In CSS pixels, inside the margins: A4 is the narrower paper, and Letter the shorter.
WIDTH, HEIGHT = 672, 942


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    plan = Plan(CHAPTERS, 90, 12, choose(CHAPTERS, 90, "secret", ()))
    write_files(folder, files("final", "Bayes' theorem", plan, "secret"))
    return folder


@pytest.mark.parametrize("name", ["A.html", "key.html"])
def test_each_question_and_the_table_of_answers_fit_on_one_page(page, exam, name):
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    page.emulate_media(media="print")
    page.goto((exam / name).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
    heights = page.locator("section").evaluate_all("all => all.map(each => each.offsetHeight)")
    assert max(heights) < HEIGHT
    if name == "key.html":
        table = page.locator(".answers").bounding_box()
        assert table["y"] + table["height"] < HEIGHT


def test_no_question_is_split_across_pages(page, exam):
    page.goto((exam / "A.html").as_uri())
    # Two of these never fit on a page together, but three halves would.
    page.add_style_tag(content="section { min-height: 500px }")
    pages = len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter")))
    assert pages == page.locator("section").count()
