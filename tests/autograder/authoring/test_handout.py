"""Which sets go into which zip, and what the guide then says."""

import json
import re
import shutil
import zipfile

import pytest

from autograder.authoring.handout import Handouts, listed_sets
from autograder.common.errors import CourseError
from autograder.common.files import write_files
from autograder.model.packages import STUDENT_PACKAGES
from autograder.workflows.build import build, build_handout
from tests.support.courses import new_course, run
from tests.support.notebooks import ROOT, Notebook, answer, cell, hidden


def notebooks_and_guide(path):
    with zipfile.ZipFile(path) as archive:
        names = {name for name in archive.namelist() if name.endswith(".ipynb")}
        guide = archive.read("README.md").decode()
    table = "\n".join(line for line in guide.splitlines() if line.startswith("|"))
    assert set(re.findall(r"[\w/]+\.ipynb", table)) == names
    return sorted(names), guide


def test_an_unlisted_set_is_held_back_and_a_deleted_one_leaves(tmp_path):
    course = new_course(tmp_path, keep=["ps1"])
    shutil.copytree(ROOT / "release/ps2", course.release("ps2"))  # left when its source went
    exam = Notebook.of(answer("a", "p = 1"), hidden("t", "assert p"))
    exam.save(course.source("final_exam") / "exam.ipynb")
    assert "Held back from students.zip and the site: final_exam." in run(course, "build").stdout
    names, _ = notebooks_and_guide(course.students_zip)
    assert [name for name in names if "/" in name] == ["ps1/ps1.ipynb"]
    assert len(names) == 7
    assert notebooks_and_guide(course.handout("ps1"))[0] == [names[0], "ps1/ps1.ipynb"]
    assert "only in this zip" not in notebooks_and_guide(course.handout("ps1"))[1]
    _, guide = notebooks_and_guide(course.handout("final_exam"))
    assert guide.index("Open `final_exam/exam.ipynb` on Colab") < guide.index("Open chapter 1")

    (tmp_path / "course.toml").write_text(
        'site_url = "https://example.org/b"\n[handout]\nassignments = ["final_exam"]'
    )
    assert build_handout(course).handed_out == ["final_exam"]
    names, guide = notebooks_and_guide(course.students_zip)
    assert [name for name in names if "/" in name] == ["final_exam/exam.ipynb"]
    assert guide.index("https://example.org/b/") < guide.index("Colab") < guide.index("venv")


def test_one_line_is_offered_for_the_unlisted_sets_and_none_for_a_make_up(tmp_path):
    course = new_course(tmp_path, keep=[])
    for name in ("a", "a-makeup", "b"):
        notebook = Notebook.of(answer("a", "p = 1"), hidden("t", "assert p"))
        notebook.save(course.source(name) / "hw.ipynb")
    (note,) = build(course).notes
    assert "the site: a, b. To include a, " in note.text
    assert note.text.endswith('assignments = ["a"]\n')


def test_one_set_is_built_beside_a_broken_draft(tmp_path):
    course = new_course(tmp_path, keep=["ps2", "ps3"])
    (course.source("ps3") / "ps3.ipynb").write_text("{")
    before = (course.release("ps3") / "ps3.ipynb").stat().st_mtime_ns
    assert "release/ps2.zip" in run(course, "build", "source/ps2/").stdout
    assert {path.name for path in tmp_path.glob("release/*.zip")} == {"ps2.zip", "bayeslab.zip"}
    assert (course.release("ps3") / "ps3.ipynb").stat().st_mtime_ns == before
    assert notebooks_and_guide(course.handout("ps2"))[0] == ["02_odds_form.ipynb", "ps2/ps2.ipynb"]
    with pytest.raises(CourseError, match="no assignment called 'ps9'"):
        build(course, ["ps9"])


def test_a_set_may_not_take_the_name_of_another_zip(tmp_path):
    course = new_course(tmp_path, keep=[])
    Notebook.of(cell("1")).save(course.source("students") / "a.ipynb")
    with pytest.raises(CourseError, match="Rename source/students"):
        build(course)


def test_the_guide_and_the_requirements_name_the_packages_that_students_may_use(tmp_path):
    course = new_course(tmp_path)
    assert listed_sets(course) == course.assignments()
    files = Handouts(course).whole_course({})
    required = re.findall(r"^[\w-]+", files["requirements.txt"].decode(), re.MULTILINE)
    assert set(required) == {*STUDENT_PACKAGES, "jupyterlab"}
    guide = " ".join(files["README.md"].decode().split())
    allowed = re.search(r"You may use (.*?) and Python's standard library", guide)[1]
    assert set(allowed.lower().split(", ")) == set(STUDENT_PACKAGES)


def test_only_what_a_chapter_names_or_the_instructor_lists_leaves_the_course_folder(tmp_path):
    course = new_course(tmp_path, keep=[])
    stray = ["grades.csv", "quiz_key.md", "notes.pdf", "img/tree.png", "img/key.png"]
    write_files(course.chapters, dict.fromkeys(stray, b"x"))
    Notebook.of(cell("1")).save(course.chapters / "Untitled.ipynb")
    own = cell("# Trees\n![](img/tree.png)", "markdown")
    Notebook.of(own).save(course.chapters / "my trees.ipynb")

    def beyond_the_library():
        return {name for name in build_handout(course).files if "bayeslab" not in name}

    shipped = {path.name for path in (ROOT / "course").glob("*.*")}
    assert beyond_the_library() == shipped
    held = "Untitled.ipynb, grades.csv, img/key.png, img/tree.png, my trees.ipynb, notes.pdf, quiz"
    assert held in build_handout(course).notes[0].text
    (tmp_path / "course.toml").write_text(
        '[handout]\nchapters = ["my trees"]\nfiles = ["course/notes.pdf"]'
    )
    expected = {"README.md", "requirements.txt", "my trees.ipynb", "img/tree.png", "notes.pdf"}
    assert beyond_the_library() == expected


def test_chosen_chapters_come_in_their_order_with_no_dead_link(tmp_path):
    course = new_course(tmp_path, keep=["ps2", "ps4"])
    links = '[one](./01_bayes_theorem.ipynb#top), [two](02_odds_form.ipynb "2"), '
    links += '<a href="03_base_rates.ipynb">three</a>, [far](https://example.org/a.ipynb)'
    Notebook.of(cell(f"# Trees\n{links}", "markdown")).save(course.chapters / "my trees.ipynb")
    (tmp_path / "course.toml").write_text(
        '[handout]\nchapters = ["04_combining_evidence", "my trees.ipynb", "01_bayes_theorem"]'
    )
    built = build(course)
    order = ["04_combining_evidence.ipynb", "my trees.ipynb", "01_bayes_theorem.ipynb"]
    assert built.chapters == order
    table = built.files["README.md"].decode().partition("| Chapter | Then |")[2].split("\n\n")[0]
    assert re.findall(r"[\w/%]+\.ipynb", table) == [
        *(order[0], "ps4/ps4.ipynb", "my%20trees.ipynb", order[2], "ps2/ps2.ipynb")
    ]
    assert "[Trees]" in table
    assert json.loads(built.files[order[1]])["cells"][0]["source"] == (
        "# Trees\n[one](./01_bayes_theorem.ipynb#top), two, three, "
        "[far](https://example.org/a.ipynb)"
    )
    for files in built.zips.values():
        texts = (files[name].decode() for name in files if name.endswith((".ipynb", ".md")))
        linked = {name for text in texts for name in re.findall(r"\]\((\w+\.ipynb)", text)}
        assert linked <= files.keys()
    assert order[0] in built.zips[course.handout("ps4")]
    assert "02_odds_form.ipynb" not in built.zips[course.handout("ps2")]


def test_what_is_saved_in_another_sets_release_does_not_go_out(tmp_path):
    course = new_course(tmp_path, keep=["ps1", "ps2"])
    (course.release("ps2") / "tried.ipynb").write_text("{}")
    assert [
        n for n in build(course, ["ps1"]).files if n.startswith("ps2/") and "lab/" not in n
    ] == ["ps2/ps2.ipynb"]
