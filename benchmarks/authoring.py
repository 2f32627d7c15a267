"""Start-up, and the commands that make things for students, on this course and a larger one."""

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
    return [
        median(timed(course.root, "bayes-course", *command.split()).seconds for _ in range(RUNS))
        for command in COMMANDS
    ]


def main():
    with tempfile.TemporaryDirectory() as folder:
        start_up(folder)
        columns = a_course(folder, 1), a_course(folder, TIMES_AS_MANY)
    table(
        ["Command", "This course", f"{TIMES_AS_MANY} times as many sets"],
        *(
            [f"`{command.partition(' --')[0]}`", *(f"{each:.1f} s" for each in times)]
            for command, *times in zip(COMMANDS, *columns, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
