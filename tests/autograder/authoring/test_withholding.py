"""A file goes out only if the students' notebook names it or its folder, or if it is listed."""

import json
import zipfile
from io import BytesIO

import pytest
from matplotlib.figure import Figure

from autograder.authoring.release import make_release
from autograder.common.errors import CourseError
from autograder.common.files import files_in, write_files
from autograder.model.course import Course
from autograder.workflows.build import build
from autograder.workflows.grade import grade
from tests.support.courses import grades, hand_in
from tests.support.notebooks import Notebook, answer, cell, hidden, tagged, zip_of


def prompt(text):
    return cell(text, "markdown")


def essay(text):
    return tagged("w", text, "markdown", 1, solution=True)


def release(folder, cells, files):
    course = Course(folder)
    Notebook.of(*cells).save(course.source("hw") / "hw.ipynb")
    write_files(course.source("hw"), {name: text.encode() for name, text in files.items()})
    return make_release(course, "hw", None)


# The cells, the files beside them, and those that are withheld.
CASES = {
    "named_by_nobody": ([hidden("t", "assert x")], "notes.pdf extra.py hw.html"),
    "in_the_question": ([prompt("Read rows.csv. ![](./my%20a.png)")], "+rows.csv +my|a.png"),
    "plain_words": ([prompt("Now import solution code, as a key.")], "solution.py key key.py"),
    "similar_name": ([prompt("Read `my_key.csv` and key.csv.gz.")], "key.csv"),
    "same_name_elsewhere": ([cell("import lib\nopen('a.csv')")], "+lib.py key/lib.py key/a.csv"),
    "only_in_a_test": ([hidden("t", "import outer\nopen('key.csv')")], "outer.py key.csv"),
    "only_in_an_answer": ([answer("a", "import outer\nopen('a.csv')")], "outer.py a.csv"),
    "model_picture": ([essay("![](my%20key.png) <img src='b.png'>")], "my|key.png b.png"),
    "what_a_module_uses": ([cell("import math, outer as o")], "+outer.py +inner.py +table.csv"),
    "one_file_of_a_folder": ([cell("open('data/a.csv')")], "+data/a.csv data/b.csv"),
    "a_folder": ([prompt("See data/.")], "+data/a.csv +data/in/b.csv other/data/c.csv"),
    "a_label_like_a_folder": ([cell("plot(table['answers'], label='raw')")], "answers/a raw/b"),
    "a_folder_by_pattern": ([cell("open(f'data/day{n}.csv')")], "+data/day1.csv"),
    "a_folders_hidden_files": (
        [cell("Path('data') / 'a.csv'"), hidden("t", "'a.csv', 'key.csv', f'case{n}.txt'")],
        "+data/a.csv +data/more.csv data/key.csv data/case1.txt",
    ),
    "a_folders_data_for_the_answer": (
        [
            prompt("See the folder `data`."),
            answer("a", "open('data/a.csv')"),
            hidden("t", "'data/a.csv'"),
        ],
        "+data/a.csv",
    ),
    "a_package": (
        [cell("from lib import plots"), answer("a", "from lib import key")],
        "lib/key.py +lib/plots.py +lib/__init__.py",
    ),
    "exports_in_a_folder": (
        [prompt("See `data/`, and data/paper.pdf.")],
        "data/a.pdf data/a.HTML data/a.tex data/a.tar.gz data/a.ipynb.bak data/copy.txt "
        "+data/paper.pdf",
    ),
    "an_export_to_hand_in": ([prompt("Hand in hw.pdf and copy.txt.")], "hw.pdf copy.txt"),
}
CODE = {"outer.py": "import inner", "inner.py": "open('table.csv')"}
CODE |= dict.fromkeys(["copy.txt", "data/copy.txt"], "### BEGIN SOLUTION")


@pytest.mark.parametrize("case", CASES)
def test_a_file_goes_out_only_if_students_are_told_of_it(tmp_path, case):
    """A name with + is to go out, and | stands for a space."""
    cells, listing = CASES[case]
    goes_out = {n.lstrip("+").replace("|", " "): n.startswith("+") for n in listing.split()}
    made = release(tmp_path, cells, {name: CODE.get(name, "") for name in goes_out})
    assert {name: name in made.files for name in goes_out} == goes_out
    assert set(made.assignment.withheld) == {name for name in goes_out if not goes_out[name]}


def test_a_listed_file_or_folder_goes_out_and_makes_the_source_new(tmp_path):
    files = {"extra.csv": "", "data/a.csv": "", "data/hw.pdf": "", "b.csv": ""}
    before = release(tmp_path, [cell("1")], files).assignment
    listing = '[handout]\nfiles = ["source/hw/extra.csv", "./source/hw/data/"]'
    (tmp_path / "course.toml").write_text(listing)
    after = release(tmp_path, [cell("1")], files).assignment
    assert after.withheld == ("b.csv", "data/hw.pdf")
    assert after.digest != before.digest
    with pytest.raises(CourseError, match=r"extra\.csv has a marked solution"):
        release(tmp_path, [cell("1")], {"extra.csv": "### BEGIN SOLUTION"})


def pdf_of(text):
    figure, saved = Figure(), BytesIO()
    figure.text(0, 0.5, text)
    figure.savefig(saved, format="pdf")
    return saved.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        *("page.html", "key.PDF", "key.docx", "key.pptx", "key.odt"),
        *("pack.zip", "papers.zip", "word.zip", "zips.zip", "notes.zip", "folder.zip"),
    ],
)
def test_a_named_export_with_no_marker_is_searched_for_the_solution(tmp_path, name):
    solution = "is_small = 0.25 * 0.8 < 0.75 * 0.1"
    xml = b"<w:t>is_small = 0.25 * 0.8 &lt; 0.75 * 0.1</w:t>"
    word = zip_of({"word/document.xml": xml})
    copies = {
        "page.html": b"<span>is_small</span> = 0.25 * 0.8 <b>&lt;</b> 0.75 * 0.1",
        "pack.zip": zip_of({"a.py": solution.encode()}),
        "key.PDF": pdf_of(solution.replace(" <", "\n<")),
        "papers.zip": zip_of({"key.pdf": pdf_of(solution)}),
        "key.docx": word,
        "key.pptx": zip_of({"ppt/slides/slide1.xml": xml}),
        "key.odt": zip_of({"content.xml": xml}),
        "word.zip": zip_of({"key.docx": word}),
        "zips.zip": zip_of({"pack.ZIP": zip_of({"a.py": solution.encode()})}),
        "notes.zip": zip_of({"notes.md": solution.encode()}),
        "folder.zip": zip_of({"hw/.ipynb_checkpoints/a-checkpoint.py": solution.encode()}),
    }
    model = tagged("a", solution, solution=True)
    release(tmp_path, [prompt(f"See {name}"), model, hidden("t", "assert not is_small")], {})
    write_files(Course(tmp_path).source("hw"), {name: copies[name]})
    with pytest.raises(CourseError, match=f"its solution is also in hw/{name}"):
        build(Course(tmp_path))


@pytest.mark.parametrize("damaged", [False, True])
def test_a_named_pdf_without_the_solution_goes_out(tmp_path, damaged):
    model = tagged("a", "is_small = 0.25 * 0.8 < 0.75 * 0.1", solution=True)
    release(tmp_path, [prompt("See paper.pdf"), model, hidden("t", "assert not is_small")], {})
    course, paper = Course(tmp_path), pdf_of("Set is_small.")[: 100 if damaged else None]
    write_files(course.source("hw"), {"paper.pdf": paper})
    build(course)
    with zipfile.ZipFile(course.handout("hw")) as handout:
        assert [handout.read(n) for n in handout.namelist() if n.endswith(".pdf")] == [paper]


def test_what_nbgrader_is_set_to_ignore_is_withheld(tmp_path):
    Course(tmp_path).nbgrader_config.write_text("c.CourseDirectory.ignore = ['*.tex', 'drafts']")
    files = {"key.tex": "", "drafts/a.txt": "", "b.txt": ""}
    made = release(tmp_path, [prompt(" ".join(files))], files)
    assert made.assignment.withheld == ("drafts/a.txt", "key.tex")


def test_no_trace_of_a_solution_reaches_students_and_tests_still_use_their_files(tmp_path):
    secret, shown = "U0VDUkVU", {"axes.png": {"image/png": "QVhFUw=="}}
    text = "![](attachment:axes.png)\n### BEGIN SOLUTION\n![](attachment:axes.png.png) ![](k.png)"
    sketch = essay(f"{text}\n### END SOLUTION")
    sketch["attachments"] = shown | {"axes.png.png": {"image/png": secret}}
    scheme = "Draw it.\n=== BEGIN MARK SCHEME ===\n![](attachment:m.png)\n=== END MARK SCHEME ==="
    task = tagged("task", scheme, "markdown", 1, task=True)
    task["attachments"] = {"m.png": {"image/png": secret}}
    model = answer("a", "def size(name): return len(open(name).read())")
    model["outputs"] = [{"output_type": "stream", "name": "stdout", "text": secret}]
    model["metadata"]["history"] = secret
    test = hidden("t", "from key import SIZE\nassert size('hidden.txt') == SIZE")
    course, source = Course(tmp_path), Notebook.of(sketch, task, model, test)
    source.document["metadata"]["widgets"] = {"state": secret}
    source.save(course.source("hw") / "hw.ipynb")
    files = {"key.py": f"SIZE = 8  # {secret}", "hidden.txt": secret, "k.png": secret}
    write_files(course.source("hw"), {name: text.encode() for name, text in files.items()})
    write_files(course.release("hw"), {"key.py": secret.encode()})  # from an earlier build

    assert "Held back from hw: hidden.txt, k.png, key.py." in build(course).notes[1].text
    released = course.release("hw") / "hw.ipynb"
    assert json.loads(released.read_bytes())["cells"][0]["attachments"] == shown
    answers = {
        "right": "def size(name): return len(open(name).read())",
        "imports": "from key import SIZE\ndef size(name): return SIZE",
        "reads": "print(open('k.png').read())\ndef size(name): return 8",
    }
    for student, code in answers.items():
        hand_in(course, student, Notebook.read(released).fill(a=code), "hw")
    grade(course, "hw", jobs=1)
    scores = {student: float(row["score"]) for student, row in grades(course, "hw").items()}
    assert scores == {"right": 1, "imports": 0, "reads": 0}
    with zipfile.ZipFile(course.handout("hw")) as archive:
        seen = {name: archive.read(name) for name in archive.namelist()}
    for folder in ("release", "feedback", "autograded"):
        seen |= files_in(tmp_path / folder)
    assert not [name for name, content in seen.items() if secret.encode() in content]
