"""Work is judged by the figures that its student was given, or waits for a person."""

import shutil
from dataclasses import replace
from html import unescape

import pytest

from autograder.authoring.editions import with_editions
from autograder.authoring.load import load_with_release
from autograder.execution.edition_holds import keeping_scores, with_edition_holds
from autograder.gradebook.gradebook import Gradebook
from autograder.model.assignment import Edition, Exercise
from autograder.model.course import Course
from autograder.model.results import ExerciseResult, Result
from autograder.model.stamp import DATA, MODULES, STAMP
from autograder.submission.editions import Origin
from autograder.workflows.grade import grade
from tests.support.courses import hand_in
from tests.support.notebooks import Notebook, answer, cell, hidden, tagged


def source(rate=0.2, cases=40, coins=3, power=3, added=False, title="Alerts", points=1):
    """The questions `alerts`, `misses`, `ways`, `square` and `total`. `square` starts out wrong."""
    return Notebook.of(
        tagged("shared", f"cases = {cases}"),
        tagged("heading", f"## {title}", "markdown"),
        tagged("givens", f"rate = {rate}  # of alerts"),
        answer("alerts", "alerts = cases * rate"),
        hidden("test_alerts", "assert alerts == cases * rate", points),
        cell("## Misses", "markdown"),
        answer("misses", "misses = cases / 4"),
        hidden("test_misses", "assert misses == cases / 4"),
        tagged("prompt", f"## Ways\nHow many ways can {coins} coins fall?", "markdown"),
        answer("ways", f"ways = 2 ** {coins}"),
        hidden("test_ways", f"assert ways == {2**coins}"),
        cell("## Square\nWhat is 5 squared?", "markdown"),
        answer("square", f"square = 5 ** {power}"),
        hidden("test_square", f"assert square == {5**power}"),
        answer("total", "total = int(open('data.txt').read())", "# Read data.txt\n"),
        hidden("test_total", "assert total == int(open('data.txt').read())"),
        *[answer("more", "more = 1"), hidden("test_more", "assert more")] * added,
    )


def released(course, notebook, data=7):
    """As `build` does, less its checks."""
    notebook.save(course.source("hw") / "hw.ipynb")
    (course.source("hw") / "data.txt").write_text(str(data))
    loaded, files = load_with_release(course, "hw")
    with Gradebook(course) as book:
        book.save_assignment(with_editions(course, loaded, book.assignment("hw")))
    return files["hw.ipynb"]


def work(release, alerts, misses, ways):
    typed = {"alerts": alerts, "misses": misses, "ways": ways, "square": 25, "total": 7}
    return Notebook.read(release).fill(**{name: f"{name} = {x}" for name, x in typed.items()})


def scores(run):
    return {each.student: [line.score for line in each.lines] for each in run.standings}


def graded(folder, *versions, **options):
    """The run after each version was released, for a student who has the first."""
    course = Course(folder / "course")
    first, *_ = (released(course, *version) for version in versions)
    (folder / "first").write_bytes(first)
    hand_in(course, "ada", work(folder / "first", 8, 10, 8), "hw")
    return grade(course, "hw", jobs=1, **options)


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions")
    course, elsewhere = Course(folder / "course"), Course(folder / "elsewhere")
    old, new, unknown = (folder / name for name in ("old", "new", "unknown"))
    old.write_bytes(released(course, source()))
    new.write_bytes(released(course, source(0.3, 80, 4, power=2)))
    unknown.write_bytes(released(elsewhere, source(0.5, 80, 4, power=2)))
    source(0.3, 80, 4, power=2, added=True, points=2).save(course.source("hw") / "hw.ipynb")
    then, now = (8, 10, 8), (24, 20, 16)
    class_ = {
        "old": work(old, *then),
        "old_wrong": work(old, 1, 10, 8),
        "old_bare": work(old, *then).delete("shared", "givens", "prompt"),
        "old_stripped": work(old, *then).strip(ids=True),
        "old_with_new_answers": work(old, *now),
        "old_edited": work(old, 36, 10, 8).fill(givens="rate = 0.9"),
        "new": work(new, *now),
        "new_edited_back": work(new, *then).fill(shared="cases = 40", givens="rate = 0.2"),
        "unknown": work(unknown, 40, 20, 16),
    }
    for student, notebook in class_.items():
        hand_in(course, student, notebook, "hw")
    undeclared = grade(course, "hw", jobs=1)
    return course, grade(course, "hw", jobs=1, present_figures=False), undeclared


def test_each_copy_has_its_own_figures_and_the_present_points_or_waits(changed):
    assert {student: found[:4] for student, found in scores(changed[1]).items()} == {
        "old": [2, 1, None, 1],  # the third has its figure in its wording and its test
        "old_wrong": [None, 1, None, 1],
        "old_bare": [2, 1, None, 1],
        "old_stripped": [None, None, None, 1],
        "old_with_new_answers": [None, None, 1, 1],
        "old_edited": [None, 1, None, 1],
        "new": [2, 1, 1, 1],
        "new_edited_back": [0, 0, 0, 1],
        "unknown": [None, 1, 1, 1],
    }


def test_other_figures_wait_until_they_are_said_to_have_been_handed_out(changed):
    (old,) = (each for each in changed[2].standings if each.student == "old")
    assert [line.score for line in old.lines[:5]] == [None, None, None, 1, 1]
    assert [line.result.automatic for line in old.lines[:2]] == [2, 1]
    assert "--own-figures" in old.lines[0].result.held
    assert grade(changed[0], "hw").graded_now == []  # it is said once


def test_an_exercise_added_since_waits_for_a_person(changed):
    assert {found[-1] for found in scores(changed[1]).values()} == {None}


def test_feedback_shows_the_students_own_figures_and_the_marker_their_own_score(changed):
    course, run, _ = changed
    page = unescape((course.feedback("old", "hw") / "hw.html").read_text("utf-8"))
    assert "was graded by the figures in it" in page
    assert "3 coins" in page
    assert "4 coins" not in page
    ways = next(each for each in run.standings if each.student == "old").lines[2].result
    assert (ways.automatic, "question has changed" in ways.held) == (0, True)


def test_everyone_can_be_held_to_the_source_until_the_figures_change_again(changed, tmp_path):
    course = Course(shutil.copytree(changed[0].root, tmp_path / "course"))
    for student in set(course.students("hw")) - {"old_with_new_answers", "unknown"}:
        shutil.rmtree(course.submitted(student, "hw"))
    run = grade(course, "hw", jobs=1, present_figures=True)
    assert list(scores(run).values()) == [[2, 1, 1, 1, 1, 0], [0, 1, 1, 1, 1, 0]]
    assert grade(course, "hw").graded_now == []
    released(course, source(0.7, 80, 4, power=2))
    with Gradebook(course) as book:
        assert not book.assignment("hw").present_figures


def test_a_copy_keeps_the_data_file_that_it_was_released_with(tmp_path):
    run = graded(tmp_path, (source(power=2), 7), (source(power=2), 9), present_figures=False)
    assert scores(run) == {"ada": [1, 1, 1, 1, 1]}


def test_a_corrected_test_and_model_answer_reach_every_copy(tmp_path):
    assert scores(graded(tmp_path, [source()], [source(power=2)])) == {"ada": [1, 1, 1, 1, 1]}


def test_a_reworded_prompt_leaves_a_copy_in_the_present_edition(tmp_path):
    run = graded(tmp_path, [source(power=2)], [source(power=2, title="Alarms")])
    assert (scores(run), run.standings[0].notes) == ({"ada": [1, 1, 1, 1, 1]}, ())


def question(given="n = 3", scaffold="", test="assert x == 2 * n", points=1, more=()):
    return Notebook.of(
        tagged("givens", given),
        answer("double", "x = 2 * n", before=scaffold),
        hidden("test_double", test, points),
        *more,
    )


def score_of_old_copy(folder, old, new, typed, on_record=True, change=lambda copy: copy):
    """Its last exercise's score, once `new` has replaced `old` in the source."""
    course = Course(folder / "course")
    (folder / "old").write_bytes(released(course if on_record else Course(folder / "other"), old))
    released(course, new)
    hand_in(course, "ada", change(Notebook.read(folder / "old").fill(double=typed)), "hw")
    return scores(grade(course, "hw", jobs=1, present_figures=False))["ada"][-1]


def test_a_figure_in_the_answer_cell_tells_editions_apart(tmp_path):
    old, new = (question("", f"n = {n}\n", f"assert x == {2 * n}") for n in (3, 4))
    assert score_of_old_copy(tmp_path, old, new, "n = 3\nx = 6") is None


def test_an_unrecorded_copy_that_lacks_a_set_up_cell_is_not_taken_for_the_present_one(tmp_path):
    new = question().add("givens", "n = 4")
    assert score_of_old_copy(tmp_path, question(), new, "x = 6", on_record=False) is None


def test_a_copy_stamped_by_0_1_0_does_not_say_which_data_file_it_had(tmp_path):
    def without_data(copy):
        del copy.document["metadata"][STAMP][DATA]
        return copy

    course, notebook = Course(tmp_path / "course"), source(power=2)
    (tmp_path / "old").write_bytes(released(course, notebook, 7))
    hand_in(course, "ada", without_data(work(tmp_path / "old", 1, 10, 8)), "hw")
    assert scores(grade(course, "hw", jobs=1)) == {"ada": [0, 1, 1, 1, 1]}
    released(course, notebook, 9)
    assert scores(grade(course, "hw", jobs=1)) == {"ada": [0, 1, 1, 1, None]}


def test_an_exercise_that_had_no_points_then_has_todays(tmp_path):
    assert score_of_old_copy(tmp_path, question(points=0), question("n = 4"), "x = 6") == 1


def test_an_added_exercise_waits_in_a_copy_without_its_stamp(tmp_path):
    new = question(more=[answer("more", "more = 1"), hidden("test_more", "assert more")])
    assert score_of_old_copy(tmp_path, question(), new, "x = 6", change=Notebook.strip) is None


def test_a_notebook_added_since_waits_where_it_was_not_handed_in(tmp_path):
    course = Course(tmp_path / "course")
    (tmp_path / "first").write_bytes(released(course, question()))
    extra = Notebook.of(answer("more", "more = 1"), hidden("test_more", "assert more"))
    extra.save(course.source("hw") / "part2.ipynb")
    for _ in range(2):  # it is remembered past the build that added it
        released(course, question())
    hand_in(course, "ada", Notebook.read(tmp_path / "first").fill(double="x = 6"), "hw")
    assert scores(grade(course, "hw", jobs=1)) == {"ada": [1, None]}
    assert scores(grade(course, "hw", jobs=1, present_figures=True)) == {"ada": [1, 0]}


def test_a_changed_module_is_a_figure_for_the_exercises_that_use_it(tmp_path):
    course = Course(tmp_path / "course")
    notebook = Notebook.of(
        tagged("givens", "from params import RATE, twice"),
        answer("double", "x = 2 * RATE"),
        hidden("test_double", "import params\nassert x == twice(RATE) == 2 * params.RATE"),
        answer("one", "one = 1"),
        hidden("test_one", "assert one == 1"),
    )
    course.source("hw").mkdir(parents=True)
    for student, rate in {"early": 2, "late": 3}.items():
        (course.source("hw") / "params.py").write_text(f"RATE = {rate}\ntwice = lambda n: 2 * n")
        (tmp_path / student).write_bytes(released(course, notebook))
        for copy in "12":  # so that the judge goes back and forth between the two modules
            work = Notebook.read(tmp_path / student).fill(double=f"x = {2 * rate}", one="one = 2")
            hand_in(course, copy + student, work, "hw")
    assert list(scores(grade(course, "hw", jobs=1)).values()) == [[None, 0], [1, 0]] * 2
    assert list(scores(grade(course, "hw", jobs=1, present_figures=False)).values()) == [[1, 0]] * 4


def test_points_rubrics_a_corrected_test_and_a_dropped_exercise_change_no_figure(tmp_path):
    def version(points, test, *more):
        rubric = f"Because.\n\n**Rubric**\n\n- ({points}) Says why."
        return Notebook.of(
            *more,
            tagged("givens", "n = 3" if more else "import math\nn = 3  # of cases"),
            tagged("prompt", f"Double it ({points} points).", "markdown"),
            answer("double", "x = 2 * n"),
            hidden("test_double", test, points),
            tagged("why", rubric, "markdown", points, solution=True),
        )

    course = Course(tmp_path / "course")
    dropped = [
        tagged("spare", "m = 5"),
        tagged("ask", "Halve it.", "markdown"),
        answer("half", "y = m / 2"),
        hidden("test_half", "assert y == 2.5"),
    ]
    (tmp_path / "old").write_bytes(released(course, version(1, "assert x == 6", *dropped)))
    released(course, version(2, "assert math.isclose(x, 2 * n)"))
    for student, typed in {"right": "x = 6 + 1e-12", "wrong": "x = 7"}.items():
        hand_in(course, student, Notebook.read(tmp_path / "old").fill(double=typed), "hw")
    run = grade(course, "hw", jobs=1)
    assert scores(run) == {"right": [2, 0], "wrong": [0, 0]}
    assert {(each.notes, each.result.status) for each in run.standings} == {((), "graded")}


def test_a_corrected_test_reaches_a_copy_with_other_figures(tmp_path):
    new = question("n = 4", test="assert abs(x) == 2 * n")
    assert score_of_old_copy(tmp_path, question(), new, "x = -6") == 1


def test_a_score_that_was_given_by_earlier_figures_is_not_reopened():
    old = ExerciseResult("hw", "t", 0.0, "x = 1", True, edition="first")
    origin = Origin(Edition("first", None, ()), frozenset("t"), frozenset("t"))
    exercise = Exercise("hw", "t", "", "", "", 1, False, (), "", True, ())

    def regraded(before, now):
        (held,) = with_edition_holds([now], Edition("today", None, (exercise,)), origin)
        stored, new = (Result("ada", "graded", (), (each,)) for each in (before, held))
        return keeping_scores(new, stored).exercises[0].score

    assert regraded(old, old) == 0
    assert regraded(old, replace(old, score=1.0)) is None
    assert regraded(old, replace(old, answer="x = 2")) is None
    assert regraded(replace(old, edition=""), old) is None


def test_a_test_that_is_added_to_an_answer_reaches_a_copy_with_other_figures(tmp_path):
    new = question("n = 4", more=[hidden("test_even", "assert x % 2 == 0")])
    assert score_of_old_copy(tmp_path, question(), new, "x = 6") == 1


@pytest.mark.parametrize("given", ["import math\nn = 3\nk = 2", "from math import *\nn = 3\nk = 2"])
def test_a_copy_keeps_set_up_that_only_its_student_used(tmp_path, given):
    new = question("n = 3\nclose = lambda a, b: abs(a - b) < 0.1", test="assert close(x, 2 * n)")
    assert score_of_old_copy(tmp_path, question(given), new, "x = k * n") == 1


def test_a_figure_in_a_comment_tells_editions_apart(tmp_path):
    old, new = (
        Notebook.of(
            tagged("givens", f"# Double {n}."),
            answer("double", f"x = 2 * {n}"),
            hidden("test_double", f"assert x == {2 * n}"),
        )
        for n in (3, 4)
    )
    assert score_of_old_copy(tmp_path, old, new, "x = 6") is None


def test_where_todays_test_has_todays_figure_typed_in_the_old_tests_score_is_offered(tmp_path):
    old, new = (question(f"n = {n}", test=f"assert x == {2 * n}") for n in (3, 4))
    assert score_of_old_copy(tmp_path, old, new, "x = 2 * n") is None
    with Gradebook(Course(tmp_path / "course")) as book:
        assert book.result("hw", "ada").exercises[0].automatic == 1


@pytest.mark.parametrize(("rate", "score"), [(2, 0), (3, None)])
def test_a_record_that_lists_no_modules_is_trusted_only_if_the_source_is_unchanged(
    tmp_path, rate, score
):
    course, notebook = Course(tmp_path / "course"), question("from params import n")
    course.source("hw").mkdir(parents=True)
    (course.source("hw") / "params.py").write_text("n = 2")
    (tmp_path / "old").write_bytes(released(course, notebook))
    with Gradebook(course) as book:  # as 0.2.0 left it
        book.save_assignment(replace(book.assignment("hw"), modules={}, scoring=3))
    copy = Notebook.read(tmp_path / "old").fill(double="x = 5")
    del copy.document["metadata"][STAMP][MODULES]
    hand_in(course, "ada", copy, "hw")
    (course.source("hw") / "params.py").write_text(f"n = {rate}")
    assert scores(grade(course, "hw", jobs=1)) == {"ada": [score]}
