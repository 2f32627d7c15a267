"""The examples in docs/writing-exercises.md, built and graded as an instructor would."""

import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.model.course import Course
from autograder.workflows.build import build
from autograder.workflows.grade import grade
from bayeslab.quantities import QUANTITIES
from tests.support.problem_sets import ROOT

GUIDE = (ROOT / "docs" / "writing-exercises.md").read_text(encoding="utf-8")
READ_ONLY, ANSWER = {"locked": True}, {"solution": True}
TEST = {"grade": True, "locked": True, "points": 3}
WRITTEN = {"grade": True, "solution": True, "points": 3}


KINDS_APART = r"(?s)\n## A problem in prose\n.*?(?=\n## Quantities)"


def blocks_in(text):
    return re.findall(r"```(\w+)\n(.*?)\n```", text, re.DOTALL)


def notebook_from(guide):
    """All but the section on another subject, which is tried against the wheel."""
    guide = re.sub(r"(?s)\n## Another subject\n.*?(?=\n## )", "", guide)
    blocks = blocks_in(re.sub(KINDS_APART, "", guide))
    _, own_method = blocks.pop(7)
    blocks[1] = "python", f"{blocks[1][1]}\n{own_method}"
    return notebook_of(blocks, [READ_ONLY, *3 * [READ_ONLY, ANSWER, TEST], WRITTEN])


def notebook_of(blocks, kinds):
    cells = []
    for number, ((language, text), kind) in enumerate(zip(blocks, kinds, strict=True)):
        tags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        metadata = {"nbgrader": tags | kind | {"grade_id": f"cell{number}"}}
        new_cell = new_code_cell if language == "python" else new_markdown_cell
        cells.append(new_cell(text, id=f"cell{number}", metadata=metadata))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def save(notebook, folder):
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / "jars.ipynb")


def hand_in(course, student, *answers):
    notebook = nbformat.read(course.release("jars") / "jars.ipynb", 4)
    cells = [cell for cell in notebook.cells if cell.metadata.nbgrader.solution]
    for cell, code in zip(cells, answers, strict=False):
        cell.source = code
    save(notebook, course.submitted(student, "jars"))


def results(course):
    return {s.student: s.result.exercises[:3] for s in grade(course, "jars", jobs=1).standings}


def test_the_examples_build_grade_and_diagnose_and_their_numbers_change_in_one_place(tmp_path):
    course = Course(tmp_path)
    save(notebook_from(GUIDE), course.source("jars"))
    build(course)
    hand_in(
        course,
        "right",
        "p_marked = 0.1046; p_leak_given_marked = '135/523'",
        "binned = 388",
        "def either_of_two(p): return p + p - p * p",
    )
    hand_in(
        course,
        "mistaken",
        "p_marked = 0.1046; p_leak_given_marked = 0.9",
        "binned = 400",
        "def either_of_two(p): return min(1, 2 * p)",
    )
    hand_in(course, "averages", "p_leak_given_marked = 0.465", "", "")
    graded = results(course)
    assert "halfway between P(leak) and P(marked | leak)" in graded["averages"][0].steps[1].message
    assert [exercise.score for exercise in graded["right"]] == [3, 3, 3]
    assert [exercise.score for exercise in graded["mistaken"]] == [1, 0, 1]
    seal, batch, _ = graded["mistaken"]
    assert re.search("is now told: “(.*)”", GUIDE)[1] in seal.steps[1].message
    assert batch.steps[0].methods == ("rate_of_everyone",)

    assert GUIDE.count("0.03") == 1
    save(notebook_from(GUIDE.replace("0.03", "0.2")), course.source("jars"))
    build(course)
    hand_in(course, "copier", "p_marked = 0.1046", "binned = 388", "")
    graded = results(course)
    assert [exercise.offered for exercise in graded["right"]] == [3, 3, 3]
    assert [exercise.score for exercise in graded["copier"]] == [0, 0, 0]


def test_the_examples_of_prose_choice_and_simulation_build_and_grade(tmp_path):
    course, blocks = Course(tmp_path), blocks_in(re.search(KINDS_APART, GUIDE)[0])
    save(notebook_of(blocks, 3 * [READ_ONLY, READ_ONLY, ANSWER, TEST]), course.source("jars"))
    bus = build(course).assignments[0].exercises[0]
    assert "warns of 70% of late buses" in bus.prompt
    assert bus.solution.startswith("p_warning_given_on_time = 1 - 0.85\n")
    bus_answer = "p_warning_given_on_time = 0.15; p_late_given_warning = 0.4; minutes_late = {!r}"
    rolled = (
        "import numpy\ndef sixes(n, seed): return numpy.random.default_rng(seed).binomial(n, 1/6)"
    )
    hand_in(course, "right", bus_answer.format("unknown"), "next_toss = 'c'", rolled)
    hand_in(course, "wrong", bus_answer.format(5), "next_toss = 'B'", "sixes = lambda n, s: n // 6")
    graded = results(course)
    assert [exercise.score for exercise in graded["right"]] == [3, 3, 3]
    assert [exercise.score for exercise in graded["wrong"]] == [2, 0, 0]
    page = (course.feedback("wrong", "jars") / "jars.html").read_text("utf-8")
    assert "how late a late bus is" in page
    assert "does not make up for" in page
    assert "the run teaches nothing" not in page


def test_the_quantities_in_the_guide_exist():
    table = GUIDE.split("| Givens | Quantities |")[1].split("\n\n")[0]
    listed = re.findall(r"`(\w+)`", " ".join(row.split("|")[2] for row in table.splitlines()[1:]))
    assert len(listed) > 30
    assert set(listed) <= QUANTITIES.keys()
