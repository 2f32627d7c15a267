"""Similar work: what is listed, what is not, and who may see it. All the prose is simulated."""

import tracemalloc
from dataclasses import replace
from random import Random

import pytest
from bs4 import BeautifulSoup

from autograder.model.course import Course
from autograder.model.results import StepResult, WrongMethod
from autograder.reports.publish import publish
from autograder.reports.similarity import comparing, listing, wording
from autograder.reports.similarity.listing import read_similar
from autograder.reports.terminal import GradingRun, show_outcome
from tests.support.classroom import Classroom, assignment, handin
from tests.support.invented_prose import FORMULA, PROMPT, honest, reordered, reworded
from tests.support.platforms import invent_students, write_files
from tests.support.recorded import WHY, coded, enrol, give, quiz, record, result, written

QUIZ = quiz(coded(), replace(written(), prompt=PROMPT))
GIVEN = comparing.given_phrases(QUIZ)
ESSAY, OTHER = honest(Random(1)), honest(Random(2))


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def listed(course, *results):
    publish(course, record(course, *results, assignment=QUIZ))
    return {each.students: each.reasons(QUIZ) for each in read_similar(course, "quiz")}


def alike(answers):
    return comparing._joined(wording.worded_alike(answers, GIVEN))


def simulated(size, random):
    return {f"s{number:04}": honest(random) for number in range(size)}


def with_values(student, *values, **step):
    work = result(student)
    steps = (replace(StepResult(f"part {n}", 0, 1, "", x), **step) for n, x in enumerate(values))
    return replace(work, exercises=(replace(work.exercises[0], steps=(*steps,)), work.exercises[1]))


@pytest.mark.parametrize(
    ("copy", "fewest"), [(lambda text, random: text, 100), (reworded, 90), (reordered, 100)]
)
def test_planted_copies_are_found_in_simulated_classes_of_300(copy, fewest):
    found = false = 0
    for seed in range(5):
        answers = simulated(280, random := Random(seed))
        planted = {(student, f"{student} copy") for student in list(answers)[:20]}
        answers |= {copier: copy(answers[student], random) for student, copier in sorted(planted)}
        groups = set(alike(answers))
        found, false = found + len(groups & planted), false + len(groups - planted)
    print(f"Found {found} of 100 planted copies, and {false} other groups.")
    assert found >= fewest and false <= 5


@pytest.mark.parametrize("share", [0, 0.05])
def test_many_copies_of_one_answer_make_one_group(share):
    answers = simulated(100, random := Random(0))
    ring = {f"copy {number:02}": reworded(ESSAY, random, share) for number in range(30)}
    assert alike(answers | ring) == [tuple(ring)]


def test_case_spacing_and_script_hide_nothing():
    chinese = "因为攻击非常罕见所以大多数警报都是误报工程师不应该每次都被叫醒"
    answers = {"a": ESSAY, "b": ESSAY.upper().replace(" ", " \n "), "c": chinese, "d": chinese}
    assert alike(answers) == [("a", "b"), ("c", "d")]


@pytest.mark.parametrize(
    "text",
    [
        "No, because the base rate is very low.",
        f"{PROMPT} No, it is too rare.",
        f"By the theorem, {FORMULA} and {FORMULA} and so {FORMULA}.",
        "P(H|E) = P(E|H) P(H) / P(E) = 0.99 x 0.0001 / (0.99 x 0.0001 + 0.01 x 0.9999) = 0.0098",
        pytest.param("`" * 9_999 + "$a " * 3_000, id="unclosed"),
        f"See this:\n````\n{ESSAY}\n````",
    ],
)
def test_short_answers_formulas_code_and_the_question_prove_nothing(text):
    assert alike({"ada": text, "bo": text}) == []


def test_work_and_memory_grow_in_step_with_the_class(monkeypatch):
    def cost(size):
        random, counted = Random(size), []
        # A third of the class copy one answer, each in their own way: the most pairs there can be.
        answers = simulated(size * 2 // 3, random)
        answers |= {str(n): reworded(ESSAY, random, 0.05) for n in range(size // 3)}

        def sharers(one, holders):
            rare, common = real(one, holders)
            counted.append(rare.total() + common.total())
            return rare, common

        distances = []
        monkeypatch.setattr(wording, "_sharers", sharers)
        monkeypatch.setattr(wording, "ratio", lambda *a, **k: distances.append(1) or ratio(*a, **k))
        tracemalloc.start()
        alike(answers)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return sum(counted), len(distances), peak

    real, ratio = wording._sharers, wording.ratio
    small, large = cost(300), cost(3000)
    print(f"Phrase matches, edit distances, bytes: {small} for 300, {large} for 3,000.")
    assert all(more < 20 * fewer for fewer, more in zip(small, large, strict=True))


def test_identical_files_are_listed_whatever_their_names_and_times(course):
    files = {"ada": b"one", "bo": b"one", "cy": b"two", "di": b"blank", "ed": b"blank"}
    for student, content in files.items():
        named = {f"{student}.ipynb": content, "timestamp.txt": student.encode()}
        write_files(course.submitted(student, "quiz"), named)
    blanks = (result(student, prose="", code="") for student in ("di", "ed"))
    found = listed(course, result("ada"), result("bo"), result("cy"), *blanks)
    assert found == {("ada", "bo"): "Identical files."}


def test_two_unusual_wrong_values_are_needed(course):
    known = {"wrong_methods": (WrongMethod("Joint only", ""),)}
    crowd = [with_values(f"many{n}", "0.777", "0.888") for n in range(11)]
    ring = [with_values(f"ring{n}", "0.123", "-4.56e-07") for n in range(6)]
    pairs = {
        "odd": (("0.4137", "12.58"), {}),
        "one": (("0.5137", "None"), {}),
        "twice": (("0.6137", "0.6137"), {}),
        "round": (("0.25", "1200"), {}),
        "right": (("0.7137", "22.58"), {"earned": 1}),
        "known": (("0.8137", "32.58"), known),
    }
    work = [with_values(name + n, *x, **step) for name, (x, step) in pairs.items() for n in "12"]
    assert listed(course, *work, *crowd, *ring) == {
        ("odd1", "odd2"): "The same 2 unusual wrong values.",
        tuple(each.student for each in ring): "The same 2 unusual wrong values.",
    }


def test_values_that_follow_a_known_wrong_method_are_not_unusual(course):
    def after_a_slip(student):
        (first, why), slip = with_values(student, "-0.741", "-0.131").exercises, ("percent",)
        steps = result(share=0, methods=slip).exercises[0].steps + first.steps
        return result(student, exercises=(replace(first, steps=steps), why))

    assert listed(course, after_a_slip("ada"), after_a_slip("bo")) == {}


def test_a_figure_from_the_question_is_not_unusual(course):
    source = quiz(replace(coded(), prompt="It is right 99.5% of the time."), written())
    work = (with_values(student, "0.995", "0.4137") for student in ("ada", "bo"))
    publish(course, record(course, *work, assignment=source))
    assert read_similar(course, "quiz") == []


def test_members_of_one_group_are_listed_only_with_someone_else(course):
    write_files(course.root, {"source/quiz/quiz.ipynb": b"{}"})
    for student in ("ada", "bo", "cy"):
        course.submitted(student, "quiz").mkdir(parents=True)
    (course.root / "course.toml").write_text('[groups.quiz]\nada = ["bo"]')
    assert listed(course, result("ada", prose=ESSAY), result("bo", prose=ESSAY)) == {}
    assert list(listed(course, result("cy", prose=ESSAY))) == [("ada", "bo", "cy")]


def test_canvas_copies_of_one_groups_upload_are_not_listed(tmp_path):
    room, (ada, bo, cy, di) = Classroom(tmp_path), invent_students(4)
    uploads = [(ada, 7001, "ours"), (bo, 7001, "ours"), (cy, 7002, "same"), (di, 7003, "same")]
    files = {
        f"name_{4000 + student.number}_{number}_ps1.ipynb": handin(student, text).files["ps1.ipynb"]
        for student, number, text in uploads
    }
    room.take_in(room.files(files), room.sheet("canvas", [ada, bo, cy, di]))
    work = (result(student, of=assignment()) for student in room.work())
    publish(room.course, record(room.course, *work, assignment=assignment()))
    (found,) = read_similar(room.course, "ps1")
    assert found.same_files and [room.work()[each] for each in found.students] == ["same", "same"]


def test_only_the_instructor_is_told(course, capsys):
    def for_others():
        pages = [course.feedback("ada", "quiz") / "quiz.html"]
        rows = (course.reports("quiz") / "grades.csv").read_text().splitlines()
        return [page.read_bytes() for page in pages], rows[1]

    enrol(course, ada="Quill, Ada", bo="Reed, Bo")
    listed(course, result("ada", prose=ESSAY), result("bo", prose=OTHER))
    before = for_others()
    assert listed(course, result("bo", prose=f"<b>Well then.</b> {ESSAY}"))
    assert for_others() == before

    page = BeautifulSoup((course.reports("quiz") / "index.html").read_text(), "html.parser")
    ours, theirs = page.select("#similar .written")
    assert (ours.text, theirs.text) == (ESSAY, f"<b>Well then.</b> {ESSAY}")
    assert ours.mark.text == theirs.mark.text and "Well" not in theirs.mark.text

    run = GradingRun(QUIZ, publish(course, QUIZ), [], [], [], read_similar(course, "quiz"))
    show_outcome(course, "quiz", run)
    line = "ada (Quill, Ada), bo (Reed, Bo): Similar wording in “Explain the result”."
    assert line in capsys.readouterr().out


def test_the_class_is_compared_again_only_when_an_answer_changes(course, monkeypatch):
    runs, compare = [], listing.compare
    monkeypatch.setattr(listing, "compare", lambda *given: runs.append(1) or compare(*given))
    assert listed(course, result("ada", prose=ESSAY), result("bo", prose=ESSAY))
    give(course, "ada", WHY, score=1)
    assert listed(course) and len(runs) == 1
    assert not listed(course, result("bo", prose=OTHER))
    assert 'id="similar"' not in (course.reports("quiz") / "index.html").read_text()
