"""`bayes-course quiz`, as an instructor types it."""

import csv
import io
import shutil
import subprocess
import zipfile
from collections import Counter

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from autograder.cli import main
from autograder.common.errors import CourseError
from autograder.common.files import files_in
from autograder.quiz.catalogue import CHAPTERS, STYLES
from autograder.quiz.folder import read_plan
from autograder.quiz.planning import choose
from autograder.workflows.build import build
from autograder.workflows.gradescope import gradescope
from autograder.workflows.site import site
from tests.support.courses import new_course, run


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = new_course(tmp_path / "course", keep=["ps1"])
    (course.root / "quizzes").mkdir()
    (course.root / "quizzes/.secret").write_text("a fixed secret")
    monkeypatch.chdir(course.root)
    return course


def quiz(*arguments, typed="", fails=False):
    done = CliRunner().invoke(main, ["quiz", *arguments], input=typed, catch_exceptions=False)
    assert bool(done.exit_code) == fails, done.output
    return done.output


def made(course, name="q"):
    return files_in(course.root / "quizzes" / name)


def questions(page):
    sections = BeautifulSoup(page, "html.parser")("section")
    return {int(each.h2.text.split()[1]): each.text for each in sections}


def items(course, name="q"):
    return [slot.item for slot in read_plan(course.root / "quizzes" / name).slots]


def test_it_writes_papers_and_a_key_whose_versions_have_the_same_points(course):
    quiz("q", "--chapters", "2, 1", "--versions", "3")
    files = made(course)
    assert set(files) == {"A.html", "B.html", "C.html", "key.html", "key.csv", "quiz.json"}
    assert {item.chapter for item in items(course)} == {1, 2}
    rows = list(csv.DictReader(io.StringIO(files["key.csv"].decode())))
    assert list(rows[0]) == ["version", "question", "step", "answer", "points"]
    assert set(Counter((r["question"], r["step"], r["points"]) for r in rows).values()) == {3}
    total = sum(int(row["points"]) for row in rows if row["version"] == "B")
    assert f"15 minutes, {total} points" in files["B.html"].decode()


def test_by_default_it_asks_about_the_chapters_that_are_handed_out(course):
    (course.root / "course.toml").write_text('[handout]\nchapters = ["03_base_rates"]')
    assert "on chapter 3." in quiz("q")
    (course.root / "course.toml").write_text("[handout]\nchapters = []")
    assert "on chapter 3." in quiz("quizzes/q/")
    assert "--chapters" in quiz("other", fails=True)


@pytest.mark.parametrize(
    ("chapters", "minutes"), [*(((n,), 10) for n in CHAPTERS), ((1, 2), 50), (CHAPTERS, 90)]
)
def test_every_paper_has_each_style_and_fits_its_time(chapters, minutes):
    chosen = [slot.item for slot in choose(chapters, minutes, "secret", ())]
    assert {item.style for item in chosen} == set(STYLES)
    assert {item.chapter for item in chosen} == set(chapters)
    assert len(set(chosen)) == len(chosen)
    assert 0.7 * minutes <= sum(item.minutes for item in chosen) <= minutes + 1


def test_an_exams_written_questions_are_on_different_chapters():
    chosen = [slot.item for slot in choose(CHAPTERS, 90, "secret", ())]
    written = Counter((item.style, item.chapter) for item in chosen if not item.kind)
    assert set(written.values()) == {1}


def test_the_name_and_the_secret_fix_the_papers(course):
    quiz("q")
    first = made(course)
    quiz("later")
    shutil.rmtree(course.root / "quizzes/q")
    run(course, "quiz", "q")  # another process, with another seed for its hashes
    assert made(course) == first
    assert {item for item in items(course) if not item.kind}.isdisjoint(items(course, "later"))

    shutil.rmtree(course.root / "quizzes")
    quiz("q")
    assert made(course)["key.csv"] != first["key.csv"]
    secret = course.root / "quizzes/.secret"
    assert secret.stat().st_mode & 0o077 == 0
    assert not any(secret.read_bytes() in content for content in made(course).values())


def test_more_versions_leave_the_first_as_they_are(course):
    quiz("q")
    first = made(course)
    quiz("q", "--versions", "4")
    assert [made(course)[name] == first[name] for name in ("A.html", "B.html")] == [True, True]
    assert b"Version D" in made(course)["key.html"]
    quiz("q", "--versions", "2", "--yes")
    assert made(course) == first


@pytest.mark.parametrize("number", [1, 2, 4, 5])
def test_one_question_is_redrawn_or_dropped_and_the_rest_stay(course, number):
    quiz("q", "--chapters", "1,2")
    before = questions(made(course)["B.html"])
    quiz("q", "--drop", str(number), typed="y\n")
    assert questions(made(course)["B.html"]) == {n: q for n, q in before.items() if n != number}
    assert f"There is no question {number}.".encode() in made(course)["B.html"]
    assert f"\nB,{number},".encode() not in made(course)["key.csv"]
    quiz("q", "--redraw", str(number), "--yes")
    quiz("q")
    after = questions(made(course)["B.html"])
    assert [n for n in before if before[n] != after[n]] == [number]


@pytest.mark.parametrize(
    "change", ["--minutes=20", "--chapters=1", "--versions=1", "--redraw=1", "--drop=1"]
)
def test_papers_are_not_replaced_without_a_yes(course, change):
    quiz("q")
    first = made(course)
    for typed in "", "n\n":
        assert "B.html would change" in quiz("q", change, typed=typed, fails=True)
        assert made(course) == first


@pytest.mark.parametrize("name", ["q/A.html", "q/key.html", ".secret"])
def test_nor_are_those_that_were_edited_or_whose_secret_has_changed(course, name):
    quiz("q")
    (course.root / "quizzes" / name).write_text("changed")
    edited = made(course)
    quiz("q", fails=True)
    assert made(course) == edited


def test_a_secret_that_an_editor_has_saved_is_the_same_secret(course):
    quiz("q")
    (course.root / "quizzes/.secret").write_text("a fixed secret\r\n", "utf-8-sig")
    quiz("q")


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["new", "--chapters", "1,7"], "no quiz problems for chapter 7"),
        (["new", "--chapters", "one"], "as in 1,2"),
        (["new", "--chapters", "1", "--minutes", "90"], "minutes, not 90"),
        (["new", "--minutes", "5"], "x>=10"),
        (["new", "--versions", "13"], "1<=x<=12"),
        (["new", "--redraw", "1"], "no quiz new"),
        (["../source"], "cannot name a quiz"),
        ([".secret"], "cannot name a quiz"),
        (["q", "--drop", "40"], "no question 40"),
        (["q", *(f"--drop={n}" for n in range(1, 5))], "leave no question"),
    ],
)
def test_a_bad_request_is_explained_and_writes_nothing(course, arguments, told):
    quiz("q", "--minutes", "10")
    before = files_in(course.root / "quizzes")
    assert told in quiz(*arguments, fails=True)
    assert files_in(course.root / "quizzes") == before


def test_a_damaged_plan_is_named(course):
    quiz("q")
    (course.root / "quizzes/q/quiz.json").write_text('{"slots": 3')
    assert "quiz.json cannot be read" in quiz("q", fails=True)


def test_the_title_stays_text(course):
    (course.root / "course.toml").write_text('title = "<b>Stats</b>"')
    quiz("q")
    assert BeautifulSoup(made(course)["A.html"], "html.parser").h1.text == "<b>Stats</b>: q"


def unpacked(name, content):
    yield name, content
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        for inner in archive.namelist():
            yield from unpacked(f"{name}/{inner}", archive.read(inner))


def test_no_quiz_lecture_or_secret_goes_out(course, tmp_path):
    shutil.rmtree(course.root / "quizzes")
    quiz("q")
    guide = course.chapters / "README.md"
    links = "[a](../lectures/01_bayes_theorem.ipynb) [b](../quizzes/q/key.html)"
    guide.write_text(f"{guide.read_text('utf-8')}\n{links}\n", "utf-8")
    out = tmp_path / "out"
    build(course)
    site(course, out / "site")
    gradescope(course, "ps1", out / "gradescope.zip", None, 768, (), False)
    secret = (course.root / "quizzes/.secret").read_bytes()
    private = [secret, b"all the answers</h1", b"Listen for", b"when-the-two-are-equal"]
    sent = files_in(out) | files_in(course.root / "release")
    assert {"gradescope.zip", "students.zip", "site/index.html"} <= sent.keys()
    for name, content in (each for pair in sent.items() for each in unpacked(*pair)):
        assert not [text for text in private if text in content], name


@pytest.mark.parametrize(
    "path", ["quizzes/q/key.html", "lectures/02_odds_form.ipynb", "course/../quizzes/.secret"]
)
def test_nor_can_one_be_listed_to_go_out(course, path):
    quiz("q")
    (course.root / "course.toml").write_text(f'[handout]\nfiles = ["{path}"]')
    with pytest.raises(CourseError, match="files"):
        build(course)


def test_next_year_has_the_lectures_and_no_quiz_and_git_sees_the_same(course, tmp_path):
    shutil.rmtree(course.root / "quizzes")
    quiz("q")
    (course.root / "lectures/mine.ipynb").write_text("{}")
    run(course, "init", tmp_path / "next", "--from", course.root)
    assert files_in(tmp_path / "next/lectures") == files_in(course.root / "lectures")
    assert not (tmp_path / "next/quizzes").exists()

    subprocess.run(["git", "init", "-q"], check=True)
    tracked = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"])
    assert b"lectures/01_bayes_theorem.ipynb" in tracked
    assert b"quizzes" not in tracked
