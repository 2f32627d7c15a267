"""Start-up, and the commands that make things for students, on this course and a larger one."""

import re
import shutil
import tempfile
from pathlib import Path
from statistics import median

from autograder.workflows.init import init
from benchmarks.timing import table, timed

RUNS = 5
TIMES_AS_MANY = 5
COMMANDS = (
    "build ps1",
    "build ps6",
    "build",
    "site",
    "gradescope ps1 --out ps1-gradescope.zip",
    "init --from . {new}",
)
QUIZZES = (
    "--chapters 1 --minutes 15 --versions 2",
    "--chapters 1,2,3,4,5,6 --minutes 120 --versions 12",
)


def start_up(folder):
    def typical(*command, **options):
        return 1000 * median(timed(folder, *command, **options).seconds for _ in range(11))

    bare = typical("python", "-c", "pass")
    times = {
        "`--help`": typical("bayes-course", "--help"),
        "an argument error": typical("bayes-course", "grade", succeeds=False),
    }
    table(
        ["Start-up", "Time", "More than `python -c pass`"],
        *([name, f"{ms:.0f} ms", f"{ms - bare:.0f} ms"] for name, ms in times.items()),
    )


def a_course(folder, copies):
    """With so many of each set, all handed out. The median seconds for each command."""
    course = init(Path(tempfile.mkdtemp(dir=folder)))
    for name in course.assignments():
        for number in range(1, copies):
            shutil.copytree(course.source(name), course.source(f"{name}-{number}"))
    (course.root / "course.toml").write_text(f"[handout]\nassignments = {course.assignments()}")
    timed(course.root, "bayes-course", "build")

    def run(command):
        new = tempfile.mkdtemp(dir=folder)
        arguments = (word.format(new=new) for word in command.split())
        return timed(course.root, "bayes-course", *arguments).seconds

    return [median(run(command) for _ in range(RUNS)) for command in COMMANDS]


def quizzes(folder):
    course = init(Path(tempfile.mkdtemp(dir=folder)))

    def run(options):
        shutil.rmtree(course.root / "quizzes", ignore_errors=True)  # so that each draws anew
        return timed(course.root, "bayes-course", "quiz", "week-3", *options.split()).seconds

    table(
        ["`quiz`", "Time"],
        *([f"`{each}`", f"{median(run(each) for _ in range(RUNS)):.1f} s"] for each in QUIZZES),
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        start_up(folder)
        quizzes(folder)
        columns = a_course(folder, 1), a_course(folder, TIMES_AS_MANY)
    table(
        ["Command", "This course", f"{TIMES_AS_MANY} times as many sets"],
        *(
            [f"`{re.split(' --out| [.]', command)[0]}`", *(f"{each:.1f} s" for each in times)]
            for command, *times in zip(COMMANDS, *columns, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
