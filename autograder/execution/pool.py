"""A pool of judge processes, which share out the submissions."""

import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from threading import Event

from autograder.common.errors import CourseError
from autograder.execution.tasks import GRADER_FAILED, READY, Graded, Job, Task
from autograder.model.results import Result
from autograder.model.settings import TOKEN_VARIABLE
from autograder.sandbox.environment import GRADING_ENVIRONMENT
lazy from autograder.sandbox.outside.file_modes import (
    check_chosen,
    closed_to_others,
    relies_on_modes,
)

_QUEUED = 4  # tasks for each judge, so that it never waits for the next
_BATCH_SECONDS = 0.1  # the longest that a result waits for others to be stored with


class _JudgeProcess:
    def __init__(self, job: Job, core: int | None) -> None:
        inherited = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
        self.link, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.judge_process", str(theirs.fileno())],
                env=inherited | GRADING_ENVIRONMENT,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the command alone
            )
        self.core = core
        if core is not None and sys.platform == "linux":
            with suppress(OSError):
                os.sched_setaffinity(self._process.pid, {core})
        self.tasks: deque[Task] = deque()
        self.is_ready = False
        self.send(job)

    def send(self, message: Job | Task | None) -> None:
        with suppress(ConnectionError):  # its reply, or its silence, will say why
            self.link.send(message)

    def dismiss(self) -> None:
        if not self.tasks:
            self.send(None)

    def close(self) -> None:
        """A judge that is not at work must have been dismissed."""
        if not self.tasks:
            self._process.wait()
        self._process.communicate()
        self.link.close()


def available_cores() -> list[int]:
    affinity = getattr(os, "sched_getaffinity", None)
    return sorted(affinity(0) if affinity else range(os.cpu_count() or 1))


def grade_all(
    job: Job, tasks: Sequence[Task], jobs: int | None = None, stop: Event | None = None
) -> Iterator[Graded]:
    """What each task gives, as it finishes. Another thread may set `stop`, to end the judges."""
    for batch in grade_in_batches(job, tasks, jobs, stop):
        yield from batch


def grade_in_batches(
    job: Job, tasks: Sequence[Task], jobs: int | None, stop: Event | None = None
) -> Generator[list[Graded]]:
    """Results that finish close together come together, so that one commit serves them all."""
    if os.name == "nt":
        raise CourseError("Grading needs Linux or macOS. On Windows, run this command in WSL2.")
    with _kept_from_workers(job) if job.confined and tasks else nullcontext():
        yield from _share_out(job, tasks, jobs, stop)


@contextmanager
def _kept_from_workers(job: Job) -> Iterator[None]:
    with ExitStack() as stack:
        if relies_on_modes():
            check_chosen(job.course)
            # A course that holds Python stays open, so what grading adds to it must exist by now.
            for folder in (job.course.root / name for name in ("autograded", "feedback")):
                with suppress(FileExistsError):
                    folder.mkdir()
                    stack.callback(_remove_if_empty, folder)
            stack.enter_context(closed_to_others([job.course.root]))
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _share_out(
    job: Job, tasks: Sequence[Task], jobs: int | None, stop: Event | None
) -> Iterator[list[Graded]]:
    pending = deque(tasks)
    batch: list[Graded] = []
    failed_once: set[Task] = set()
    cores = available_cores()
    count = min(jobs or len(cores), len(tasks))
    # A judge and its worker never run at once, so with no core to spare they are pinned to one.
    judges = [_JudgeProcess(job, cores[n] if count == len(cores) else None) for n in range(count)]
    due = time.monotonic()
    try:
        while pending or any(judge.tasks for judge in judges):
            # Near the end nothing is queued, or it might wait behind a time-out with a core idle.
            for depth in range(1, (_QUEUED if len(pending) > 8 * len(judges) else 1) + 1):
                for judge in judges:
                    if pending and len(judge.tasks) < depth:
                        judge.tasks.append(pending.popleft())
                        judge.send(judge.tasks[-1])
            if batch and time.monotonic() >= due:
                yield batch
                batch, due = [], time.monotonic() + _BATCH_SECONDS
            links = [judge.link for judge in judges if judge.tasks]
            ready = wait(links, due - time.monotonic() if batch else _BATCH_SECONDS)
            if stop and stop.is_set():
                raise CancelledError
            for judge in [judge for judge in judges if judge.link in ready]:
                try:
                    reply = judge.link.recv()
                except EOFError, ConnectionError:
                    if not judge.is_ready:
                        raise CourseError("A judge could not start. Its error is above.") from None
                    judge.close()
                    judges[judges.index(judge)] = _JudgeProcess(job, judge.core)
                    task = judge.tasks.popleft()
                    pending.extend(judge.tasks)
                    if task in failed_once:
                        batch.append(Graded(Result(task.student, "unreadable", (GRADER_FAILED,))))
                    else:
                        failed_once.add(task)
                        pending.append(task)
                    continue
                if isinstance(reply, CourseError):
                    raise reply
                if reply == READY:
                    judge.is_ready = True
                else:
                    judge.tasks.popleft()
                    batch.append(reply)
        if batch:
            yield batch
    finally:
        for judge in judges:  # all first, so that they tidy up side by side
            judge.dismiss()
        for judge in judges:
            judge.close()
