"""Whatever file is handed in is graded, or refused by name with no score."""

import json
import os

import nbformat
import pytest

from autograder.submission import files, notebook
from autograder.workflows.grade import grade
from tests.support.courses import Case, GradedCases, hand_in, new_course
from tests.support.notebooks import RIGHT, ROOT, Notebook, blank, cell, solved, zip_of

GOOD = bytes(solved())


def unreadable(work, note):
    return Case(work, None, "unreadable", note, attention=True)


def found(work, note, attention=False):
    return Case(work, status="repaired", note=note, attention=attention)


def saved_as(content):
    return {"ps1.ipynb": content}


def version_3():
    return nbformat.writes(nbformat.reads(GOOD.decode(), 4), version=3).encode()


def version_2():
    """Its lines have no endings."""
    document = json.loads(version_3()) | {"nbformat": 2}
    for each in document["worksheets"][0]["cells"]:
        key = "input" if each["cell_type"] == "code" else "source"
        each[key] = "".join(each[key]).splitlines()
    return json.dumps(document).encode()


def from_colab():
    work = solved()
    work.document["metadata"] = {
        "kernelspec": {"name": "conda-env-my-laptop-py", "display_name": "mine"},
        "colab": {"provenance": []},
        "widgets": {"application/vnd.jupyter.widget-state+json": {"f00": {"model_name": "x"}}},
    }
    return work


def only_answer_cells(name):
    cells = (
        each for each in blank(name).cells if each["metadata"].get("nbgrader", {}).get("solution")
    )
    return Notebook.of(*(each | {"source": "x = 1"} for each in cells))


def with_pictures(megabytes):
    work = solved()
    picture = {"output_type": "display_data", "data": {"image/png": "A" * 2**20}, "metadata": {}}
    work["fraud"]["outputs"] = [picture] * megabytes
    return work


def link_to_source(folder):
    (folder / "ps1.ipynb").symlink_to(ROOT / "source/ps1/ps1.ipynb")


def linked_folder(folder):
    folder.rmdir()
    folder.symlink_to(ROOT / "source/ps1")


def too_big(folder):
    with (folder / "ps1.ipynb").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)


CASES = {
    "clean": Case(solved()),
    "blank": Case(blank(), 0, note="No answers were found", attention=True),
    "numbered_copy": found({"ps1 (1).ipynb": GOOD}, "ps1 (1).ipynb was recognised as ps1.ipynb"),
    "renamed": found({"Bayes_final.IPYNB": GOOD}, "Bayes_final.IPYNB was recognised"),
    "saved_as_text": found({"ps1.ipynb.txt": GOOD}, "ps1.ipynb.txt was recognised"),
    "subfolder": found({"work/week 1/ps1.ipynb": GOOD}, "work/week 1/ps1.ipynb was recognised"),
    "zip_in_a_zip": found({"a.zip": zip_of({"b.zip": zip_of({"c.ipynb": GOOD})})}, "b.zip/c.ipynb"),
    "own_zip": found({"hw.zip": zip_of({"hw/a.ipynb": GOOD})}, "hw.zip/hw/a.ipynb was recognised"),
    "clutter": Case(
        {
            "ps1.ipynb": GOOD,
            ".ipynb_checkpoints/ps1-checkpoint.ipynb": blank(),
            "__MACOSX/._ps1.ipynb": b"\0\5\x16\7",
        }
    ),
    "only_checkpoint": found(
        {".ipynb_checkpoints/ps1-checkpoint.ipynb": GOOD}, "autosaved", attention=True
    ),
    "blank_and_done": found(
        {"ps1.ipynb": blank(), "ps1-Copy1.ipynb": GOOD}, "Copy1.ipynb was graded"
    ),
    "two_attempts": found(
        {"ps1.ipynb": GOOD, "old.ipynb": solved(winner="p_winner = 1")},
        "Their answers differ",
        attention=True,
    ),
    "corrected_download": found(
        {"ps1.ipynb": solved(winner="p_winner = 1"), "ps1 (1).ipynb": GOOD},
        "ps1 (1).ipynb was graded",
        attention=True,
    ),
    "corrected_original": Case(
        {"ps1.ipynb": GOOD, "ps1 (1).ipynb": solved(winner="p_winner = 1")},
        12,
        "repaired",
        "Their answers differ",
        attention=True,
        held="another copy that was handed in differs here",
    ),
    "whole_course": found(
        {
            "ps1/ps1.ipynb": GOOD,
            "ps2/ps2.ipynb": blank("ps2"),
            "01.ipynb": (ROOT / "course/01_bayes_theorem.ipynb").read_bytes(),
        },
        "Of the notebooks handed in, ps1/ps1.ipynb",
    ),
    "own_module": Case(
        {
            "ps1.ipynb": solved(winner="from mine import p_winner, p_spam_given_winner"),
            "mine.py": RIGHT["winner"].encode(),
        }
    ),
    "fresh_notebook": found(
        Notebook.of(*(cell(RIGHT[name]) for name in ("fraud", "winner", "ids", "absent"))),
        "recognised by their names",
        attention=True,
    ),
    "other_assignment": unreadable(saved_as(blank("ps2")), "ps2.ipynb of ps2, not this"),
    "other_assignment_stripped": unreadable(saved_as(blank("ps3").strip(ids=True)), "of ps3"),
    "other_assignments_answers": unreadable(only_answer_cells("ps2"), "of ps2"),
    "unrelated": unreadable(Notebook.of(cell("print(1)")), "another notebook, not this"),
    "byte_order_mark": Case(saved_as(b"\xef\xbb\xbf" + GOOD)),
    "utf_16": Case(saved_as(GOOD.decode().encode("utf-16"))),
    "windows_1252": Case(
        saved_as(json.dumps(solved().document, ensure_ascii=False).encode("cp1252", "replace"))
    ),
    "crlf": Case(saved_as(GOOD.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n"))),
    "one_line": Case(saved_as(json.dumps(solved().document).encode())),
    "version_3": Case(saved_as(version_3())),
    "version_2": Case(saved_as(version_2())),
    "colab": Case(from_colab()),
    "many_pictures": Case(with_pictures(25)),
    "bad_timestamp": Case(
        {"ps1.ipynb": GOOD, "timestamp.txt": b"soon"}, note="does not hold a time", attention=True
    ),
    "truncated": unreadable(saved_as(GOOD[: len(GOOD) // 2]), "ps1.ipynb is truncated"),
    "truncated_beside_the_blank": unreadable(
        {"done.ipynb": GOOD[:999], "ps1.ipynb": blank()}, "done.ipynb is truncated"
    ),
    "padded": Case(saved_as(GOOD + b"\0" * 99)),
    "merge_conflict": unreadable(
        saved_as(GOOD.replace(b"\n", b"\n<<<<<<<\n", 1)), "damaged at line 2"
    ),
    "empty": unreadable(saved_as(b""), "ps1.ipynb is empty"),
    "nothing": unreadable({}, "No file was handed in"),
    "html_inside": unreadable(saved_as(b"<!DOCTYPE html><html>"), "is an HTML export"),
    "html": unreadable({"ps1.html": b"<!DOCTYPE html>"}, "ps1.html is an HTML export"),
    "pdf": unreadable({"ps1.ipynb.pdf": b"%PDF-1.7"}, "ps1.ipynb.pdf is a PDF export"),
    "script": unreadable({"ps1.py": b"x = 1"}, "only ps1.py"),
    "symlink": unreadable(link_to_source, "ps1.ipynb was refused: it is a link"),
    "linked_folder": unreadable(linked_folder, "it is a link"),
    "pipe": unreadable(lambda folder: os.mkfifo(folder / "ps1.ipynb"), "not an ordinary file"),
    "climbing_zip": unreadable({"a.zip": zip_of({"../../ps1.ipynb": GOOD})}, "points outside"),
    "broken_zip": unreadable({"a.zip": zip_of({"ps1.ipynb": GOOD})[:200]}, "zip is damaged"),
    "crowded_zip": unreadable(
        {"a.zip": zip_of({str(n): b"" for n in range(files.MAX_FILES + 1)})}, "limit of 10,000"
    ),
    "crowded_zips": unreadable(
        dict.fromkeys(("a.zip", "b.zip"), zip_of({str(n): b"" for n in range(6000)})),
        "b.zip was refused: the zips hold more than the limit",
    ),
    "too_much_text_in_all": unreadable(
        {f"{n}.ipynb": solved(fraud="#" * 3_500_000) for n in range(4)}, "limit of 12,000,000"
    ),
    "text_after_the_end": unreadable(saved_as(GOOD + b"}"), "is damaged at line"),
    "too_big": unreadable(too_big, "larger than the limit of 150 MB"),
    "too_many_cells": unreadable(
        Notebook.of(*[cell("1")] * (notebook.MAX_CELLS + 1)), "limit of 2,000 cells"
    ),
    "too_much_text": unreadable(solved(fraud="#" * notebook.MAX_TEXT), "characters in its cells"),
    "too_deep": unreadable(saved_as(b'{"cells":' + b"[" * 500_000), "nested deeper"),
    "too_many_parts": unreadable(saved_as(b'{"cells":[' + b"[]," * 3_000_000), "more parts"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return GradedCases(tmp_path_factory.mktemp("files"), CASES)


@pytest.mark.parametrize("student", CASES)
def test_score_status_and_message(graded, student):
    graded.check(student)


def test_nbgrader_has_no_zero_for_unreadable_work(graded):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{graded.course.gradebook}") as book:
        scores = {each.student_id: each.score for each in book.assignment_submissions("ps1")}
    assert scores == {name: case.score for name, case in CASES.items() if case.score is not None}


def test_a_set_that_has_left_the_course_is_not_taken_for_this_one(tmp_path):
    course = new_course(tmp_path, keep=["ps1"])
    hand_in(course, "both", {"ps1/ps1.ipynb": GOOD, "ps5/ps5.ipynb": blank("ps5")})
    hand_in(course, "blank", blank("ps5"))
    hand_in(course, "stripped", blank("ps5").strip())
    hand_in(course, "same_names", blank("ps3").add("title", RIGHT["ids"]))
    scores = {each.student: each.score for each in grade(course, "ps1", jobs=1).standings}
    assert scores == {"both": 15, "blank": None, "stripped": None, "same_names": None}


def test_the_original_is_not_graded_as_its_make_up(tmp_path):
    course = new_course(tmp_path, keep=["ps1"])
    make_up = Notebook.read(course.source("ps1") / "ps1.ipynb")
    givens = make_up["fraud_givens"]["source"].replace("p_fraud = 0.001", "p_fraud = 0.2")
    make_up.fill(fraud_givens=givens).save(course.source("again") / "ps1.ipynb")
    hand_in(course, "ada", {"ps1.ipynb": GOOD}, "again")
    (standing,) = grade(course, "again", jobs=1).standings
    assert standing.score is None
    assert "ps1.ipynb of ps1, not this assignment" in standing.notes[0].text
