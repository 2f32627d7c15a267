"""Reading an instructor's source notebooks and settings."""

import pytest

from autograder.authoring.load import load_assignment
from autograder.common.errors import CourseError
from autograder.model.course import Course
from tests.support.notebooks import Notebook, answer, cell, hidden

ANSWER = answer("a", "p = 0.5")


def load(folder, *cells):
    Notebook.of(*cells).save(Course(folder).source("hw") / "hw.ipynb")
    return load_assignment(Course(folder), "hw")


def test_a_comment_in_a_prompts_code_is_not_its_title(tmp_path):
    prompt = "Start from this:\n\n```python\n# the prior\np = ...\n```"
    cells = cell(f"## A `coin`\n{prompt}", "markdown"), ANSWER, hidden("t", "assert p")
    (exercise,) = load(tmp_path, *cells).exercises
    assert (exercise.title, exercise.prompt) == ("A coin", prompt)


def test_tests_under_one_heading_are_told_apart(tmp_path):
    tests = hidden("t", "assert p"), hidden("u", "assert p < 1")
    found = load(tmp_path, cell("## A coin", "markdown"), ANSWER, *tests).exercises
    assert [exercise.title for exercise in found] == ["A coin, part 1", "A coin, part 2"]


@pytest.mark.parametrize("setting", ["db_url", "submitted_directory"])
def test_settings_that_would_part_formgrader_from_the_grader_are_refused(tmp_path, setting):
    Course(tmp_path).nbgrader_config.write_text(f"c.CourseDirectory.{setting} = 'elsewhere'")
    with pytest.raises(CourseError, match=f"changes CourseDirectory.{setting}"):
        load(tmp_path, ANSWER)
