"""A student's pictures, tables and printed output, from their notebook to their feedback."""

import json

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.execution.outputs import MOST_CHARACTERS
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.standings import Standings
from autograder.model.course import Course
from autograder.reports.feedback_notebook import feedback_notebook
from autograder.submission.notebook import Cell
from autograder.submission.saved_outputs import saved_outputs
from autograder.workflows.grade import grade
from tests.support.accessibility import ACTIVE
from tests.support.courses import hand_in
from tests.support.notebooks import Notebook, answer, cell, hidden, tagged

HIDDEN = "7654321"
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
TABLE = pd.DataFrame({"odds": [0.25], "note": ["<b>1 & 2</b>"]}, index=["spam"])


def notebook(first="pass", double="def double(x): return 2 * x", last="pass", **saved):
    made = Notebook.of(
        tagged("first", first, points=1, solution=True),
        cell("Now double a number.", "markdown"),
        answer("double", double),
        hidden("test_double", f"assert double({HIDDEN}) == 2 * {HIDDEN}"),
        cell("Draw it.", "markdown"),
        tagged("last", last, points=1, solution=True),
    )
    for name, outputs in saved.items():
        made[name.removeprefix("of_")]["outputs"] = outputs
    return made


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": [text]}


def shown(**forms):
    return {"data": {kind.replace("_", "/"): content for kind, content in forms.items()}}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Each student's results, feedback page and feedback notebook."""
    course = Course(tmp_path_factory.mktemp("course"))
    notebook().save(course.source("hw") / "hw.ipynb")
    saved = [
        printed("\x1b[31mone\x1b[0m\n"),
        printed(ACTIVE),
        shown(image_png="c2F2ZWQ=\n", text_plain="<Figure>"),
        shown(text_html=TABLE._repr_html_(), text_plain=repr(TABLE)),
        shown(text_html=ACTIVE, text_plain="<HTML object>"),
    ]
    added = notebook().add("double", "double(4)")
    added.cells[3]["outputs"] = [printed("eight")]
    class_ = {
        "saved": notebook("print('true')", of_first=saved),
        "added": added,
        "cleared": notebook(
            f"print('before')\n{PLOT}",
            "seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x",
            f"print(seen)\n{PLOT}",
        ),
        "endless": notebook(
            "x = 1", of_first=[printed("x" * 10**6), *[shown(image_png="A" * 150_000)] * 30]
        ),
    }
    for student, work in class_.items():
        hand_in(course, student, work, "hw")
    grade(course, "hw", jobs=1)
    with Gradebook(course) as book:
        assignment = book.assignment("hw")
        return {
            each.student: (
                each.result.exercises,
                BeautifulSoup(
                    (course.feedback(each.student, "hw") / "hw.html").read_bytes(), "html.parser"
                ),
                feedback_notebook(
                    [(course.feedback(each.student, "hw") / "hw.html").read_bytes()]
                ).decode(),
            )
            for each in Standings(course, assignment, book)
        }


def test_saved_outputs_are_shown_as_such_and_stay_inert(graded):
    (first, *_), page, returned = graded["saved"]
    outputs = page.select_one(".outputs")
    assert outputs.h3.text == "Output saved in your notebook"
    assert [pre.text for pre in outputs("pre")] == [f"one\n{ACTIVE.rstrip()}", "<HTML object>"]
    assert [img["src"] for img in outputs("img")] == ["data:image/png;base64,c2F2ZWQ="]
    rows = [[td.text for td in row("td")] for row in outputs("tr")]
    assert rows == [["", "odds", "note"], ["spam", "0.25", "<b>1 & 2</b>"]]
    assert not page("script") and "<script" not in returned
    assert "c2F2ZWQ=" in returned and "<td>0.25" in returned
    assert [output.text for output in first.rerun] == ["true"]


def test_a_cell_added_under_an_answer_belongs_to_it(graded):
    assert [[o.text for o in each.saved] for each in graded["added"][0]] == [[], ["eight"], []]


def test_the_graders_run_reaches_feedback_only_from_before_a_test_called_the_code(graded):
    (first, _, last), page, returned = graded["cleared"]
    assert [output.kind for output in first.rerun + last.rerun] == ["text", "picture"] * 2
    assert HIDDEN in last.rerun[0].text
    assert [h.text for h in page.select(".outputs h3")] == ["Output from the grader’s run"]
    assert (len(page("img")), returned.count("data:image")) == (1, 1)
    assert HIDDEN not in str(page) + returned


def test_what_is_stored_is_bounded_and_says_so(graded):
    (first, *_), page, _ = graded["endless"]
    assert len(json.dumps([output.text for output in first.saved])) < MOST_CHARACTERS
    assert "995,000 more characters" in page.text and "room: 28 outputs" in page.text


_KEYS = st.sampled_from(["data", "text", "ename", "text/html", "text/plain", "image/png"])
_LEAVES = st.none() | st.integers() | st.sampled_from(["<table><td>a<tr>", "\ud800", "AA", ACTIVE])
_JSON = st.recursive(_LEAVES, lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner))


@settings(max_examples=100)
@given(_JSON)
def test_a_damaged_output_is_read_or_passed_over(damaged):
    for output in saved_outputs(Cell("", True, outputs=(damaged,))):
        assert output.text.encode() or output.rows
