"""The course is still an nbgrader course."""

import getpass
import shutil

from autograder.model.course import Course
from autograder.reference.simulation import simulate_class
from autograder.workflows.grade import grade
from tests.support.courses import FULL, grades, hand_in, new_course, run
from tests.support.notebooks import RIGHT, ROOT, Notebook, solved
from tests.support.plain_nbgrader import automatic_scores, stock_scores


def test_plain_nbgrader_gives_honest_work_the_same_scores(tmp_path):
    course = new_course(tmp_path / "ours")
    for name in course.assignments():
        simulate_class(course, name, 3 if name == "ps1" else 2, seed=1, damaged=False)
        grade(course, name, jobs=1)
    ours = automatic_scores(course, "ps*")
    assert {notebook for _, notebook, _ in ours} == set(course.assignments())
    assert len(set(ours.values())) > 5
    assert ours == stock_scores(course, tmp_path / "plain", "ps*")


def test_through_the_exchange_and_back_with_the_isolated_engine(tmp_path):
    course, student = new_course(tmp_path / "course", keep=["ps1"]), Course(tmp_path / "student")
    (tmp_path / "exchange").mkdir()
    student.root.mkdir()

    def nbgrader(folder, *command):
        if command[0] not in ("generate_assignment", "autograde", "generate_feedback"):
            command += (
                f"--Exchange.root={tmp_path}/exchange",
                f"--Exchange.cache={tmp_path}/cache",
            )
        run(folder, *command, "--course=bayes-course", module="nbgrader")

    nbgrader(course, "generate_assignment", "ps1", "--force")
    assert (course.release("ps1") / "ps1.ipynb").read_bytes() == (
        ROOT / "release/ps1/ps1.ipynb"
    ).read_bytes()
    nbgrader(course, "release_assignment", "ps1")
    nbgrader(student, "fetch_assignment", "ps1")
    assert (student.root / "ps1/bayeslab/__init__.py").is_file()
    Notebook.read(student.root / "ps1/ps1.ipynb").fill(**RIGHT).save(student.root / "ps1/ps1.ipynb")
    nbgrader(student, "submit", "ps1")
    nbgrader(course, "collect", "ps1")
    hand_in(
        course,
        "peeker",
        solved(winner=f"from autograder import reference\nreference.ps1\n{RIGHT['winner']}"),
    )

    nbgrader(course, "autograde", "ps1")
    scores = {name: float(row["score"]) for name, row in grades(course).items()}
    assert scores == {getpass.getuser(): FULL, "peeker": FULL - 3}
    assert grade(course, "ps1").graded_now == []

    shutil.rmtree(course.submitted("peeker", "ps1"))
    nbgrader(course, "autograde", "ps1")
    assert grades(course).keys() == {getpass.getuser()}

    nbgrader(course, "generate_feedback", "ps1", "--force")
    nbgrader(course, "release_feedback", "ps1", f"--student={getpass.getuser()}")
    nbgrader(student, "fetch_feedback", "ps1")
    page = next(student.root.glob("ps1/feedback/*/ps1.html")).read_text("utf-8")
    assert page.startswith("<!doctype html><!-- bayes-course")
    assert "score_steps" not in page
