"""`bayes-course grade` beside stock nbgrader, on the same simulated submissions."""

import shutil
import tempfile
from functools import cache, partial
from pathlib import Path

from autograder.execution.pool import available_cores
from autograder.execution.tasks import DEFAULT_SECONDS
from autograder.model.course import Course
from autograder.reference.simulation import simulate_class
from autograder.workflows.init import init
from benchmarks.timing import table, timed
from tests.support.notebooks import ROOT, Notebook
from tests.support.plain_nbgrader import automatic_scores, plain_copy

SEED = 2027
SAMPLES = (2, 22)  # stock is timed on both, which separates its start-up from its cost per student
LOOPERS = 5
LOOP = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"


@cache
def built_course(folder):
    course = init(Path(tempfile.mkdtemp(dir=folder)))
    timed(course.root, "bayes-course", "build")
    return course


def new_class(folder, name, size):
    """As an instructor meets it: released, which neither side is timed on, but never graded."""
    course = Course(Path(tempfile.mkdtemp(dir=folder)))
    shutil.copytree(built_course(folder).root, course.root, dirs_exist_ok=True)
    simulate_class(course, name, size, SEED, damaged=False)
    return course


def ours(course, name, *options, **more):
    return timed(course.root, "bayes-course", "grade", name, *options, **more)


def stock_time(class_of, name, graded):
    """Stock's seconds for a class of any size. Its scores must equal ours in `graded`."""
    times = []
    for size in SAMPLES:
        course = class_of(size)
        plain = plain_copy(course, Path(tempfile.mkdtemp(dir=course.root.parent)), name)
        steps = ("autograde", "generate_feedback")
        times.append(sum(timed(plain.root, "nbgrader", step, name).seconds for step in steps))
    # Stock leaves a blank plot unscored, as it does not know the course's stub.
    theirs = {cell: x for cell, x in automatic_scores(plain, name).items() if x is not None}
    if not theirs or not theirs.items() <= automatic_scores(graded, name).items():
        raise RuntimeError(f"Stock nbgrader gave {name} other scores.")
    each = (times[1] - times[0]) / (SAMPLES[1] - SAMPLES[0])
    return lambda size: times[0] + each * (size - SAMPLES[0])


def warm_up(folder):
    course = new_class(folder, "ps1", 1)
    ours(course, "ps1")
    plain = plain_copy(course, Path(tempfile.mkdtemp(dir=folder)), "ps1")
    for step in ("autograde", "generate_feedback"):
        timed(plain.root, "nbgrader", step, "ps1")


def with_loops(course):
    students = course.students("ps1")
    for student in students[:: len(students) // LOOPERS]:
        path = course.submitted(student, "ps1") / "ps1.ipynb"
        Notebook.read(path).fill(winner=LOOP).save(path)
    return course


def main():
    with tempfile.TemporaryDirectory() as folder:
        warm_up(folder)
        rows, stocks, firsts, courses = [], {}, {}, {}

        def race(label, name, size, timing):
            theirs = stocks[name](size)
            ratio = theirs / timing.seconds
            rows.append([label, f"{timing.seconds:.1f} s", f"{theirs:,.0f} s", f"{ratio:.0f}×"])

        for name in Course(ROOT).assignments():
            course = courses[name] = new_class(folder, name, 300)
            firsts[name] = ours(course, name)
            stocks[name] = stock_time(partial(new_class, folder, name), name, course)
            race(f"{name}, 300 students", name, 300, firsts[name])
        race(
            "ps1, 300, `--jobs 1`",
            "ps1",
            300,
            ours(new_class(folder, "ps1", 300), "ps1", "--jobs", 1),
        )
        race("ps1, 1,000 students", "ps1", 1000, ours(new_class(folder, "ps1", 1000), "ps1"))
        unbuilt = new_class(folder, "ps1", 300)
        unbuilt.gradebook.unlink()
        race("ps1, 300, with no gradebook yet", "ps1", 300, ours(unbuilt, "ps1"))
        table(["`grade`", "Ours", "Stock nbgrader", "Ratio"], *rows)

        first, again = firsts["ps1"], ours(courses["ps1"], "ps1")
        small = ours(new_class(folder, "ps1", 300), "ps1", watch_memory=True)
        big = ours(new_class(folder, "ps1", 3000), "ps1", watch_memory=True)
        looping = ours(with_loops(new_class(folder, "ps1", 300)), "ps1")
        allowance = -(-LOOPERS // len(available_cores())) * DEFAULT_SECONDS
        table(
            ["ps1", "Figure", "Against the first run of 300"],
            [
                "again, nothing changed",
                f"{again.seconds:.2f} s",
                f"{again.seconds / first.seconds:.2f}×",
            ],
            ["3,000 students", f"{big.seconds:.1f} s", f"{big.seconds / first.seconds:.1f}×"],
            ["their peak memory", f"{big.peak_mb:.0f} MB", f"{big.peak_mb / small.peak_mb:.2f}×"],
            [
                f"{LOOPERS} of 300 loop for ever",
                f"{looping.seconds:.1f} s",
                f"{looping.seconds - first.seconds:.1f} s more; time-outs take {allowance:g} s",
            ],
        )


if __name__ == "__main__":
    main()
