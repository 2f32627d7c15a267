"""Course folders for tests, and reading back what grading left in them."""

import csv
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from html import unescape

from autograder.workflows.grade import grade
from autograder.workflows.init import init
from tests.support.notebooks import Notebook

FULL = 15  # ps1's automatic points: fraud 3, winner 3, ids 4, absent 5


def new_course(path, keep=None):
    course = init(path)
    for name in course.assignments() if keep is not None else ():
        if name not in keep:
            shutil.rmtree(course.source(name))
            shutil.rmtree(course.release(name))
    return course


def hand_in(course, student, work, name="ps1"):
    """`work` is a notebook, files by name, or a function that fills the folder itself."""
    folder = course.submitted(student, name)
    folder.mkdir(parents=True, exist_ok=True)
    if callable(work):
        return work(folder)
    for path, content in (work if isinstance(work, dict) else {f"{name}.ipynb": work}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(bytes(content))


def paste(course, message):
    """Add to the end of course.toml each line for it that the message shows, and return them."""
    lines = "".join(re.findall(r"end of course\.toml:\n(\n(?:.+\n)+)", f"{message}\n"))
    assert lines, message
    with (course.root / "course.toml").open("a", encoding="utf-8") as file:
        file.write(lines)
    return lines


def grades(course, name="ps1"):
    with (course.reports(name) / "grades.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def run(course, *arguments, module="autograder", check=True):
    """Run `bayes-course`, or another module's command, in the course."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=course.root,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@dataclass
class Case:
    """Something handed in for ps1, and what must come of it."""

    work: object
    score: float | None = FULL
    status: str = "graded"
    note: str = ""  # in grades.csv and in the feedback
    told: str = ""  # in the feedback
    attention: bool = False
    held: str = ""  # why an exercise waits for a person
    never: list[str] = field(default_factory=list)  # in the feedback


class GradedCases:
    """All the cases are graded as one class, which also shows that none disturbs another."""

    def __init__(self, path, cases, timeout=2):
        self.cases = cases
        self.course = new_course(path)
        for student, case in cases.items():
            hand_in(self.course, student, case.work)
        outcome = grade(self.course, "ps1", timeout=timeout)
        self.standings = {standing.student: standing for standing in outcome.standings}
        self.rows = grades(self.course)

    def feedback(self, student):
        return (self.course.feedback(student, "ps1") / "ps1.html").read_text("utf-8")

    def autograded(self, student):
        return Notebook.read(self.course.autograded(student, "ps1") / "ps1.ipynb")

    def check(self, student):
        case, row, page = self.cases[student], self.rows[student], unescape(self.feedback(student))
        standing = self.standings[student]
        problems = [line.result.problem for line in standing.lines]
        seen = (float(row["score"]) if row["score"] else None, row["status"])
        assert seen == (case.score, case.status), (row["notes"], problems)
        if case.note:
            assert case.note in row["notes"]
            assert case.note in page
        else:
            assert row["notes"] == ""
        assert case.told in page, problems
        assert any(note.attention for note in standing.notes) == case.attention
        held = " ".join(line.result.held for line in standing.lines).strip()
        assert case.held in held if case.held else not held, held
        assert not [text for text in case.never if text in page]
