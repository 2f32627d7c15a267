"""A fault of the grader's own gives no score, and nothing that it runs waits for ever."""

import socket
from concurrent.futures import CancelledError
from threading import Event

import pytest

from autograder.authoring.load import load_assignment
from autograder.execution.pool import grade_all
from autograder.execution.tasks import Job, Task
from autograder.model.course import Course
from autograder.sandbox.outside.launcher import GraderFault
from autograder.workflows.grade import grade
from tests.support.courses import hand_in
from tests.support.notebooks import Notebook, answer, hidden, tagged


def lose_links(monkeypatch, times):
    """As macOS does to a socket in flight: the judge's end reads as closed."""
    left, pair = [times], socket.socketpair

    def socketpair():
        ours, theirs = pair()
        if left[0]:
            left[0] -= 1
            ours.shutdown(socket.SHUT_RDWR)
        return ours, theirs

    monkeypatch.setattr(socket, "socketpair", socketpair)


def test_a_worker_that_is_lost_at_its_start_is_started_again(session, monkeypatch):
    lose_links(monkeypatch, 2)
    assert session.run("1 + 1").value == 2


def test_one_that_never_starts_is_the_graders_fault(session, monkeypatch):
    lose_links(monkeypatch, 99)
    with pytest.raises(GraderFault):
        session.run("1 + 1")


def test_a_worker_lost_in_the_set_up_stores_no_score_and_is_tried_again(tmp_path):
    course = Course(tmp_path)
    slow = tagged("setup", "import time\ntime.sleep(0.6)")
    work = Notebook.of(slow, answer("a", "x = 1"), hidden("t", "assert x == 1"))
    hand_in(course, "ada", work.save(course.source("hw") / "hw.ipynb"), "hw")
    (failed,) = grade(course, "hw", timeout=0.1).standings
    assert failed.score is None
    assert "A set-up cell timed out" in failed.notes[-1].text
    assert grade(course, "hw", timeout=5).standings[0].score == 1


@pytest.mark.parametrize(
    "code",
    [
        "import time; time.sleep(30)",
        "import threading; threading.Event().wait(30)",
        "import time\nend = time.time() + 30\nwhile time.time() < end: pass",
        "input()",
    ],
)
def test_the_judges_own_code_has_a_limit(new_session, code):
    with new_session(seconds=0.3) as session:
        assert not session.run_in_judge(compile(f"{code}\nended = True", "<set-up>", "exec"))
        assert "ended" not in session.namespace


def test_judges_that_are_told_to_stop_give_no_result(tmp_path):
    course, stop = Course(tmp_path), Event()
    work = Notebook.of(answer("a", "x = 1"), hidden("t", "assert x == 1"))
    hand_in(course, "ada", work.save(course.source("hw") / "hw.ipynb"), "hw")
    job, task = (
        Job(course, load_assignment(course, "hw")),
        Task("ada", course.submitted("ada", "hw")),
    )
    stop.set()
    with pytest.raises(CancelledError):
        next(grade_all(job, [task], 1, stop))
