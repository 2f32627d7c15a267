"""What `run_autograder` starts. This process is the judge, and grades one submission."""

import json
import sys
from pathlib import Path

from autograder.authoring.gradescope import COURSE, SETUP, results
from autograder.common.errors import CourseError
from autograder.common.files import write_whole
from autograder.execution.judge import open_judge
from autograder.execution.tasks import Job, Task
from autograder.model.assignment import Assignment
from autograder.model.course import Course


def run(root: Path) -> None:
    """Each stage leaves results that are true if the next one never ends."""
    out, task = root / "results" / "results.json", Task("student", root / "submission")
    write_whole(out, results.before_reading())
    # The metadata holds the scores of the student's earlier submissions.
    job = _job(root, out, *root.glob("submission_metadata.json"))
    with open_judge(job) as judge:
        # First, so that the student's code has met no hidden test that it could repeat.
        preview = judge.preview(task)
        write_whole(out, results.before_grading(preview))
        write_whole(out, results.graded(preview, job.assignment, judge.grade(task).result))


def check(root: Path) -> None:
    """A judge opens only if workers are confined and the model solution passes every test."""
    with open_judge(_job(root)):
        print("Student code is confined, and the model solution passes.")


def _job(root: Path, *secrets: Path) -> Job:
    source = root / "source"
    seconds, memory, assignment, other_stamps = json.loads((source / SETUP).read_bytes())
    return Job(
        Course(source / COURSE),
        Assignment.from_json(assignment),
        seconds,
        secrets=(source / SETUP, *secrets),
        memory=memory,
        other_stamps=other_stamps,
    )


if __name__ == "__main__":
    try:
        (check if "--check" in sys.argv else run)(Path(sys.argv[1]).resolve())
    except CourseError as error:
        sys.exit(f"Nothing was graded. {error}")
