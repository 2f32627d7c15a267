"""What follows a hand-in, other than grading it, for a small and a large class."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.gradebook.standings import Standings
from autograder.lms.intake import take_in
from autograder.lms.roster.membership import membership
from autograder.reports.publish import publish
from autograder.reports.term.sets import summarise
from autograder.reports.term.writing import term_csv, term_page
from autograder.workflows.init import init
from benchmarks.grading import new_class
from benchmarks.timing import seconds, table, timed
from tests.support.canvas import TOKEN, Canvas
from tests.support.jupyterlab import find_chromium
from tests.support.platforms import Handin, invent_students, write_download, write_sheet

SIZES = (30, 3000)
SETS_IN_A_TERM = 12
VISITS = 3
PAINTED = (
    "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    ".then(() => performance.now() / 1000)"
)


def a_class(folder, size):
    notebooks = sorted(new_class(folder, "ps1", size).root.glob("submitted/*/ps1/ps1.ipynb"))
    handins = [
        Handin(student, {"ps1.ipynb": path.read_bytes()})
        for student, path in zip(invent_students(size), notebooks, strict=True)
    ]
    from_files, from_canvas = built(folder), built(folder)
    return {
        **dict(through_files(from_files, handins)),
        **dict(the_term(from_files)),
        **dict(pages(from_files)),
        **dict(through_canvas(from_canvas, handins)),
    }


def built(folder):
    course = init(Path(tempfile.mkdtemp(dir=folder)))
    run(course, "build", "ps1")
    return course


def run(course, *arguments, **options):
    return timed(course.root, "bayes-course", *arguments, **options).seconds


def mark_all(course):
    """Or `export` would hold most grades back."""
    with Gradebook(course) as book, book.marking():
        marks = book.marks(book.assignment("ps1"))
        for key in marks.exercises:
            for place in marks.queues.of(key):
                if place.waiting:
                    marks.write(place.student, key, StoredMark(1))


def through_files(course, handins):
    students = [handin.student for handin in handins]
    download = write_download(course.root.with_suffix(".zip"), "canvas", handins)
    sheet = write_sheet(course.root.with_suffix(".csv"), "canvas", students, handins)
    with Gradebook(course) as book:
        assignment = book.assignment("ps1")
    yield "taking in a zip, alone", seconds(take_in, course, assignment, download, sheet)
    grade = ("grade", "ps1", download, "--sheet", sheet)
    run(course, *grade)
    yield "`grade` with the same zip again", run(course, *grade)
    yield "`markers add`", run(course, "markers", "add", "Ana", "Ben")
    yield "`markers share`", run(course, "markers", "share", "ps1", "ids_explain", "Ana", "Ben")
    mark_all(course)
    shutil.rmtree(course.root / "feedback")
    shutil.rmtree(course.root / "reports")
    yield "all feedback and reports, alone", seconds(publish, course, assignment)
    yield "`export`", run(course, "export", "ps1", "--sheet", sheet, "--out", "upload.csv")


def the_term(course):
    with Gradebook(course) as book:
        assignment = book.assignment("ps1")
        standings = list(Standings(course, assignment, book))
    summary = summarise(course, assignment, standings, membership(course, "ps1"))
    sets = [summary._replace(name=f"ps{number + 1}") for number in range(SETS_IN_A_TERM)]

    def write():
        (course.term_reports / "grades.csv").write_bytes(term_csv(sets))
        (course.term_reports / "index.html").write_bytes(term_page(None, sets))

    yield f"the term's report of {SETS_IN_A_TERM} sets, alone", seconds(write)


def pages(course):
    paths = {
        "a feedback page": min(course.root.glob("feedback/*/ps1/ps1.html")),
        "the class report": course.reports("ps1") / "index.html",
        "the term's report": course.term_reports / "index.html",
    }
    with sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=find_chromium())

        def visit(path):
            with closing(browser.new_page()) as page:
                page.goto(path.as_uri())
                return page.evaluate(PAINTED)

        for name, path in paths.items():
            yield f"opening {name}", median(visit(path) for _ in range(VISITS))


def through_canvas(course, handins):
    with closing(Canvas()) as canvas:
        for handin in handins:
            canvas.enrol(handin.student)
            canvas.hand_in(handin.student, handin.files)
        for command, *options in ("grade",), ("export", "--yes"):
            arguments = (command, "ps1", "--canvas", canvas.url, *options)
            for when in "", " again":
                yield f"`{command} --canvas`{when}", run(course, *arguments, CANVAS_TOKEN=TOKEN)
            mark_all(course)
        if len(canvas.scores()) != len(handins):
            raise RuntimeError(f"Only {len(canvas.scores())} grades reached the stand-in.")


def main():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (a_class(folder, size) for size in SIZES)
    table(
        ["Job", *(f"{size:,} students" for size in SIZES)],
        *([job, f"{small[job]:.2f} s", f"{large[job]:.2f} s"] for job in small),
    )


if __name__ == "__main__":
    main()
