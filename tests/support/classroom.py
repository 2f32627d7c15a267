"""A course with two tiny assignments, for tests of intake and export that run no student code."""

import json
from dataclasses import replace
from itertools import count

from autograder.authoring.load import source_digest
from autograder.execution.fingerprints import Fingerprint
from autograder.execution.tasks import Job
from autograder.gradebook.gradebook import Gradebook
from autograder.lms.canvas.address import read_address
from autograder.lms.canvas.fetching import take_in_canvas
from autograder.lms.intake import take_in
from autograder.lms.roster import class_notes, enrolments
from autograder.model.course import Course
from autograder.model.results import Result
from autograder.submission.files import HandedIn
from tests.support.platforms import ON_TIME, Handin, write_download, write_files, write_sheet
from tests.support.recorded import coded, quiz, result


def notebook(text, assignment="ps1"):
    cells = [{"metadata": {"nbgrader": {"grade_id": f"{assignment}_{n}"}}} for n in range(3)]
    return json.dumps({"cells": cells, "text": text}).encode()


def handin(student, text=None, time=ON_TIME, *, assignment="ps1", late=False):
    """A notebook that says whose it is, unless it is given other text."""
    files = {f"{assignment}.ipynb": notebook(text or student.login, assignment)}
    return Handin(student, files, time, late)


def assignment(name="ps1"):
    """Out of 10 points."""
    return replace(quiz(coded(points=10, notebook=name)), name=name, title=f"Problem set {name[2]}")


def contents(root):
    """Every file and folder, by its path."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes() if path.is_file() else None
        for path in root.rglob("*")
    }


class Classroom:
    def __init__(self, folder):
        self.folder = folder
        self.course = Course(folder / "course")
        self._numbers = count()
        names = ("ps1", "ps2")
        write_files(self.course.root, {f"source/{n}/{n}.ipynb": notebook("", n) for n in names})

    def download(self, platform, handins, name="ps1", suffix=".zip"):
        path = self.folder / f"download{next(self._numbers)}{suffix}"
        return write_download(path, platform, handins, int(name[2]))

    def files(self, files, suffix=".zip"):
        return write_files(self.folder / f"download{next(self._numbers)}{suffix}", files)

    def sheet(self, platform, students, handins=(), name="ps1", **options):
        path = self.folder / f"sheet{next(self._numbers)}.csv"
        options = {"title": name, "assignment": int(name[2])} | options
        return write_sheet(path, platform, students, handins, **options)

    def settings(self, text):
        (self.course.root / "course.toml").write_text(text)

    def take_in(self, download=None, sheet=None, name="ps1"):
        take_in(self.course, assignment(name), download, sheet)

    def fetch(self, canvas):
        return take_in_canvas(self.course, assignment(), read_address(canvas.url)).text

    def record(self, shares):
        """Record, as grading would, that each student's notebook earned this share of 10 points."""
        source = replace(assignment(), digest=source_digest(self.course, "ps1"))
        tests = Fingerprint.of_job(Job(self.course, source))
        with Gradebook(self.course) as book:
            book.save_assignment(assignment())
            for student, share in shares.items():
                id = self.id_of(student.login)
                earned = result(id, of=assignment(), share=share or 0, timestamp=None)
                now = tests.with_work(HandedIn.in_folder(self.course.submitted(id, "ps1")))
                found = Result(id, "unreadable") if share is None else earned
                book.record(assignment(), [(found, str(now))])

    def work(self, name="ps1"):
        """The text of each notebook that counts, by student id."""
        return {
            student: " + ".join(
                json.loads(path.read_bytes())["text"]
                for path in sorted(self.course.submitted(student, name).glob("*.ipynb"))
            )
            for student in self.course.students(name)
        }

    def id_of(self, text, name="ps1"):
        (student,) = (student for student, found in self.work(name).items() if found == text)
        return student

    def earlier(self, student, name="ps1"):
        paths = self.course.submitted(student, name).glob(".earlier/*/*.ipynb")
        return sorted(json.loads(path.read_bytes())["text"] for path in paths)

    def enrolments(self, name="ps1"):
        return enrolments(self.course, name)

    def missing(self, name="ps1"):
        return sorted(set(self.enrolments(name)) - set(self.course.students(name)))

    def warnings(self, student=None, name="ps1"):
        """What needs attention, for one student or for the class."""
        notes = self.enrolments(name)[student].notes if student else class_notes(self.course, name)
        return "\n".join(note.text for note in notes if note.attention)

    def timestamp(self, student, name="ps1"):
        path = self.course.submitted(student, name) / "timestamp.txt"
        return path.read_text() if path.exists() else None

    def state(self):
        return contents(self.course.root)
