"""However a run is stopped, shared or slowed, the result is that of one quiet, unbroken run."""

import math
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from autograder.common.files import files_in
from autograder.model.course import Course
from autograder.reference.simulation import simulate_class
from tests.support.courses import FULL, grades, hand_in, new_course, run
from tests.support.notebooks import RIGHT, solved
from tests.support.plain_nbgrader import automatic_scores

GRADE = [sys.executable, "-m", "autograder", "grade", "ps1"]
CLASS = 60


def start(course, *options, **more):
    return subprocess.Popen(
        [*GRADE, *options], cwd=course.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **more
    )


def everything(course):
    folders = ("submitted", "autograded", "feedback", "reports")
    return [automatic_scores(course, "ps1"), *(files_in(course.root / name) for name in folders)]


@pytest.fixture(scope="module")
def ungraded(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("ungraded"), keep=["ps1"])
    simulate_class(course, "ps1", CLASS, damaged=False)
    hand_in(course, "unreadable", {"ps1.ipynb": b"{"})
    return course


@pytest.fixture(scope="module")
def unbroken(ungraded, tmp_path_factory):
    course = Course(shutil.copytree(ungraded.root, tmp_path_factory.mktemp("once") / "course"))
    run(course, "grade", "ps1", "--jobs", "1")
    assert files_in(course.root / "submitted") == files_in(ungraded.root / "submitted")
    return everything(course)


@pytest.fixture
def course(ungraded, tmp_path):
    return Course(shutil.copytree(ungraded.root, tmp_path / "course"))


def written(course):
    return sum(1 for kind in ("autograded", "feedback") for _ in course.root.glob(f"{kind}/*"))


def test_killed_at_many_random_moments(course, unbroken):
    chance = random.Random(0)
    interrupted = 0
    for attempt in range(14):
        # Each is stopped after a little more progress, and the early ones while still starting up.
        target = written(course) + chance.randint(1, 14)
        latest = time.monotonic() + (chance.uniform(0, 1.5) if attempt < 4 else math.inf)
        with start(course) as grader:
            while written(course) < target and time.monotonic() < latest and grader.poll() is None:
                time.sleep(0.002)
            time.sleep(chance.uniform(0, 0.01))
            family = psutil.Process(grader.pid).children(True) if grader.poll() is None else []
            grader.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
            interrupted += grader.wait() != 0
        deadline = time.monotonic() + 60
        while (left := list(filter(is_running, family))) and time.monotonic() < deadline:
            time.sleep(0.02)
        assert not left
    assert interrupted >= 8
    run(course, "grade", "ps1")
    assert everything(course) == unbroken


def test_finished_work_is_stored_while_a_slow_submission_runs(tmp_path):
    course = new_course(tmp_path / "course", keep=["ps1"])
    for student in "abcdef":
        hand_in(course, student, solved())
    hand_in(course, "slow", solved(winner="import time; time.sleep(120)"))
    with start(course, "--jobs", "1", "--timeout", "100") as grader:
        deadline = time.monotonic() + 60
        while written(course) < 2 * 6 and time.monotonic() < deadline:
            time.sleep(0.02)
        grader.send_signal(signal.SIGINT)
    assert {student for student, _, _ in automatic_scores(course, "ps1")} == set("abcdef")


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_disk_that_fills_up(course, unbroken):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, resource.RLIM_INFINITY))

    with start(course, preexec_fn=little_room) as grader:
        complaint = grader.stderr.read().decode()
    assert grader.returncode == 1
    assert "disk has room" in complaint
    assert "Traceback" not in complaint
    run(course, "grade", "ps1")
    assert everything(course) == unbroken


@pytest.mark.skipif(sys.platform != "linux", reason="macOS ignores the cap on memory")
def test_under_tighter_limits_than_a_workers(course, unbroken):
    def cramped():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**25, 2**25))

    with start(course, preexec_fn=cramped) as grader:
        complaint = grader.stderr.read().decode()
    assert grader.returncode == 0, complaint
    assert everything(course) == unbroken


def test_two_runs_at_once(course, unbroken):
    runs = [start(course, "--jobs", "3"), start(course, "--jobs", "3")]
    said = b"".join(text for each in runs for text in each.communicate()).decode()
    assert [each.returncode for each in runs] == [0, 0]
    assert "Waiting" in said
    assert f"0 graded now, {CLASS + 1} unchanged" in said
    assert everything(course) == unbroken


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to one core")
def test_waiting_for_a_busy_core_is_not_charged(tmp_path):
    course = new_course(tmp_path, keep=["ps1"])
    # Half of the limit in processor time, but several times the limit by the clock.
    work = "import time\nend = time.process_time() + 0.25\nwhile time.process_time() < end: pass"
    hand_in(course, "slow", solved(winner=f"{work}\n{RIGHT['winner']}"))
    core = psutil.Process().cpu_affinity()[:1]
    busy = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    with start(course, "--timeout", "0.5") as grader:
        command = psutil.Process(grader.pid)
        command.cpu_affinity(core)
        while len(command.children(True)) < 3 and grader.poll() is None:  # until a worker starts
            time.sleep(0.002)
        load = [
            psutil.Popen([sys.executable, "-c", busy], start_new_session=True) for _ in range(5)
        ]
        for each in load:
            each.cpu_affinity(core)
        grader.wait()
        for each in load:
            each.kill()
            each.wait()
    assert grades(course)["slow"]["score"] == str(FULL)
