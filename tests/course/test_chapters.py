"""What every chapter must have, and that it runs."""

import re
from html import escape
from itertools import pairwise

import nbformat
import pytest
from nbclient import NotebookClient

from bayeslab import explore, guess
from bayeslab.concepts.bank import read_questions
from tests.support.chapters import (
    CHAPTERS,
    COURSE,
    NUMBERS,
    WIDGET,
    disagreements,
    headings,
    numbers_in,
    parts,
    read_chapter,
    run_cells,
    words_shown,
)
from tests.support.printed import is_printed_as

PHONE_COLUMNS = 42  # of printed text, on a page 390 px wide

each_chapter = pytest.mark.parametrize("number", NUMBERS)
each_part = pytest.mark.parametrize("part", [part for n in NUMBERS for part in parts(n)])


@each_chapter
def test_it_runs_and_shows_what_is_stored(number, tmp_path):
    stored = read_chapter(number)
    fresh = NotebookClient(read_chapter(number), store_widget_state=False).execute(cwd=tmp_path)
    assert words_shown(fresh) == words_shown(stored), "the stored outputs are out of date"


@each_chapter
def test_it_is_stored_with_pictures_and_without_live_state(number):
    notebook = read_chapter(number)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        assert "execution" not in cell.metadata
        kinds = {kind for output in cell.get("outputs", []) for kind in output.get("data", {})}
        assert WIDGET not in kinds
        assert "image/png" in kinds or not cell.source.startswith("explore.")


@each_part
def test_it_has_a_time_a_guess_predictions_fading_an_unknown_practice_and_a_reference(part):
    cells = part.cells
    sections = [title for title in headings(part) if title != "Experiment in code"]
    assert re.search(r"You need.*Allow about \d+ minutes", cells[0].source, re.DOTALL)
    assert sections[0] == "Guess first"
    assert sections[-4:] == [
        "When the answer is unknown",
        "Check your understanding",
        "Practice",
        "Quick reference",
    ]
    assert any("**Finish this one.**" in cell.source for cell in cells)
    calls = {cell.source.split(".")[0] for cell in cells if cell.cell_type == "code"}
    assert {"guess", "explore", "concepts", "practice"} <= calls
    for before, cell in pairwise(cells):
        assert "**Predict.**" in before.source or not cell.source.startswith("explore.")


@pytest.mark.parametrize("part", parts(6), ids=["first", "second"])
def test_each_part_of_chapter_6_runs_without_the_other(part, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")  # so that no widget is drawn
    run_cells(6, *(cell.id for cell in part.cells if cell.cell_type == "code"))


@each_chapter
def test_every_concept_question_is_asked_once(number):
    shown = " ".join(words_shown(read_chapter(number)).values())
    assert all(shown.count(escape(each.text)) == 1 for each in read_questions(number))


@each_chapter
def test_the_answer_to_a_prediction_is_folded_away_and_not_in_view(number):
    notebook = read_chapter(number)
    cells = notebook.cells
    for index, cell in enumerate(cells):
        if cell.source.startswith("explore."):
            answer, following = cells[index + 1].source, cells[index + 2].source
            assert answer.startswith("<details><summary>Check your prediction"), cell.id
            assert answer.endswith("</details>"), cell.id
            earlier = " ".join(before.source for before in cells[:index])
            news = set(numbers_in(answer)) - set(numbers_in(earlier))
            in_view = words_shown(notebook)[cell.id] + following.split("\n\n")[0]
            assert not {n for n in news if "%" in n or "." in n} & set(numbers_in(in_view))


@each_part
def test_the_opening_guess_is_not_answered_by_what_comes_straight_after(part):
    cells = part.cells
    index = next(i for i, cell in enumerate(cells) if cell.source.startswith("guess."))
    truth = guess.QUESTIONS[cells[index].source.split('"')[1]].truth
    printed = [text.rstrip("%") for text in numbers_in(cells[index + 1].source) if "%" in text]
    assert not any(is_printed_as(truth, text) for text in printed if len(text) > 1)


@each_chapter
def test_matplotlib_is_used_only_in_a_cell_that_the_site_does_not_wait_for(number):
    for cell in read_chapter(number).cells:
        plots = "import matplotlib" in cell.source
        assert plots == (cell.metadata.get("tags") == ["run-on-request"])


@each_chapter
def test_its_printed_tables_fit_a_phone(number):
    outputs = (output for cell in read_chapter(number).cells for output in cell.get("outputs", []))
    lines = (line for output in outputs for line in output.get("text", "").splitlines())
    assert [line for line in lines if "  " in line and len(line) > PHONE_COLUMNS] == []


@each_chapter
def test_no_two_of_its_stored_practice_problems_are_the_same_story(number):
    notebook = read_chapter(number)
    openings = [
        words_shown(notebook)[cell.id].split(".")[0]
        for cell in notebook.cells
        if re.search(r"^practice\.", cell.source, re.MULTILINE)
    ]
    assert len(set(openings)) == len(openings)


def test_every_explorer_is_used():
    code = "\n".join(cell.source for n in NUMBERS for cell in read_chapter(n).cells)
    assert set(re.findall(r"^explore\.(\w+)\(", code, re.MULTILINE)) == set(dir(explore))


def test_every_link_leads_to_a_file():
    texts = [cell.source for n in NUMBERS for cell in read_chapter(n).cells]
    texts.append((COURSE / "README.md").read_text(encoding="utf-8"))
    targets = {target for text in texts for target in re.findall(r"\]\((\w+\.ipynb)\)", text)}
    assert targets == {chapter.name for chapter in CHAPTERS}


@pytest.mark.parametrize(
    ("prose", "faults"),
    [
        ("1 in 6 is 16.7%, as in [chapter 2](02_odds_form.ipynb)", 0),
        ("1 in 6 is 16.8%", 1),
        ("1 in 6 is 0.167%", 1),
        ("1 in 6 is 16.7%, or 2 in 12", 1),
        ("1 in 6 is 16.7%, as in [chapter 3](02_odds_form.ipynb)", 1),
    ],
)
def test_the_check_on_the_prose_notices_an_edit(prose, faults):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(prose, id="a")])
    assert len(disagreements(notebook, {"a": [1, 6, 1 / 6]})) == faults
