"""`init NEW --from OLD` keeps the content and the policy, and nothing of the class."""

import json
import shutil

import pytest

from autograder.authoring import template
from autograder.common.errors import CourseError
from autograder.common.files import files_in, write_files
from autograder.model.course import Course
from autograder.model.settings import read_settings
from autograder.workflows.build import build
from autograder.workflows.init import init, init_from
from tests.support.courses import run
from tests.support.notebooks import ROOT, Notebook, answer, cell, hidden

SETTINGS = """title = "Odds \\"and\\" ends"
site_url = "https://example.org/2026/"
time_zone = "Asia/Tokyo"
[handout]
assignments = ["hw"]
chapters = ["trees", "01_bayes_theorem"]
[unisolated]
hw = ["t"]
[sandbox]
without_landlock = true
[due]
hw = 2026-03-02
[late]
percent_per_day = 2.5  # as agreed with aquill
[extensions.hw]
aquill = 2026-03-05
[accommodations]
aquill = "2 days"
[same_student]
"brightspace 1" = "aquill"
"""


def said(notes):
    return {note.text.partition(": ")[0]: note.text.partition(": ")[2] for note in notes}


def test_the_content_and_the_policy_are_kept_and_the_class_is_not(tmp_path):
    old, new = init(tmp_path / "old"), Course(tmp_path / "new")
    Notebook.of(answer("a", "x = 1"), hidden("t", "assert x")).save(old.source("hw") / "hw.ipynb")
    Notebook.of(cell("# Trees", "markdown")).save(old.chapters / "trees.ipynb")
    shutil.rmtree(old.source("ps3"))
    data = ("submitted/aquill/hw/hw.ipynb", "roster/hw.json", "history/a", "quizzes/.secret")
    write_files(old.root, dict.fromkeys([*data, "gradebook.db", "sheet.csv"], b"aquill"))
    own = {"reference/hw.py": b"x = 1", ".gitignore": b"/mine/", "course.toml": SETTINGS.encode()}
    write_files(old.root, own)
    before = files_in(old.root)

    printed = run(old, "init", "../new", "--from", ".").stdout
    assert "Kept as you had them: course/trees.ipynb, reference/hw.py, source/hw/hw" in printed
    assert "Left behind: gradebook.db, history, quizzes, release, roster, sheet.csv" in printed
    assert files_in(old.root) == before
    assert not [p for p in new.root.rglob("*") if p.is_file() and b"aquill\n" in p.read_bytes()]
    assert {p.name for p in new.root.glob("[!.]*")} <= {*template.FOLDERS, *own, *template.FILES}
    assert new.assignments() == old.assignments()
    assert {"/mine/", "/submitted/"} <= set((new.root / ".gitignore").read_text().split())
    was = read_settings(old)
    kept = ("title", "zone", "handout", "chapters", "unisolated", "percent_per_day")
    assert read_settings(new) == type(was)(**{name: getattr(was, name) for name in kept})
    assert "hw/hw.ipynb" in build(new, ["hw"]).files


def test_the_new_folders_examples_can_be_put_to_use(tmp_path):
    old = init(tmp_path / "old")
    (old.root / "course.toml").write_text('title = "Odds"\ntime_zone = "Asia/Tokyo"')
    init_from(tmp_path / "new", old.root)
    file = tmp_path / "new/course.toml"
    file.write_text(file.read_text().replace("# [due]\n# ps1", "[due]\nps1"))
    settings = read_settings(Course(file.parent))
    assert (settings.title, list(settings.due)) == ("Odds", ["ps1"])


def test_unchanged_files_take_the_new_version_and_changed_ones_are_listed(tmp_path):
    old = init(tmp_path / "old")
    names = [f"source/ps{n}/ps{n}.ipynb" for n in (1, 2, 3)]
    earlier = bytes(Notebook.of(cell("x = 1"), hidden("t", "assert x")))
    record = json.loads((old.root / template.RECORD).read_bytes())
    record |= template.fingerprints(dict.fromkeys([*names[:2], "course/gone.md"], earlier))
    del record["source/ps4/ps4.ipynb"]
    shutil.rmtree(old.source("ps4"))
    write_files(old.root, {template.RECORD: json.dumps(record).encode(), "course/gone.md": earlier})
    was_run = Notebook(json.loads(earlier))
    was_run.cells[0] |= {"execution_count": 1, "id": "a", "outputs": [{"output_type": "stream"}]}
    was_run.document["metadata"]["language_info"] = {"version": "3.13"}
    was_run.cells.append(cell(""))
    was_run.tag("t", points=1.0, checksum="abc").save(old.root / names[0])
    reweighted = Notebook(json.loads(earlier)).tag("t", points=2).save(old.root / names[1])
    reweighted.save(old.root / names[2])

    notes = said(init_from(tmp_path / "new", old.root))
    ours, theirs = (ROOT / names[0]).read_bytes(), bytes(reweighted)
    assert [(tmp_path / "new" / name).read_bytes() for name in names] == [ours, theirs, theirs]
    assert notes["Now in this release's version"] == f"{names[0]}."
    assert notes["Kept as you had them, but we have changed ours since"].startswith(f"{names[1]}.")
    assert notes["Kept as you had them"] == f"{names[2]}."
    assert notes["New in this release"] == "source/ps4/ps4.ipynb."
    assert notes["No longer in this release"] == "course/gone.md."


def test_a_folder_from_before_the_record_is_known_by_its_files(tmp_path):
    """0.1.0 had ps2, which this instructor deleted, and did not have ps6."""
    notes = said(init_from(tmp_path / "new", ROOT / "tests/fixtures/format-1"))
    new = Course(tmp_path / "new")
    assert "source/ps1/ps1.ipynb" in notes["Now in this release's version"]
    assert new.assignments() == ["ps1", "ps6"]
    assert (read_settings(new).percent_per_day, read_settings(new).due) == (10, {})


@pytest.mark.parametrize(
    ("new", "old", "message"),
    [("old/next", "old", "is inside"), ("new", "old/source", "no source/"), (".", "old", "exists")],
)
def test_a_mistaken_folder_is_refused(tmp_path, new, old, message):
    (tmp_path / "old/source").mkdir(parents=True)
    with pytest.raises(CourseError, match=message):
        init_from(tmp_path / new, tmp_path / old)
