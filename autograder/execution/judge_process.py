"""A judge's process: it takes a `Job`, then answers each `Task` with what it graded."""

import gc
import os
import sys
import threading
from multiprocessing.connection import Connection

from autograder.common.errors import CourseError
from autograder.execution.judge import open_judge
from autograder.execution.tasks import READY

_YOUNG_OBJECTS = 20_000  # more than one submission makes, so few of its objects are ever searched


def main() -> None:
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    gc.set_threshold(_YOUNG_OBJECTS)
    parent = Connection(int(sys.argv[1]))
    try:
        with open_judge(parent.recv()) as judge:
            gc.freeze()
            parent.send(READY)
            while task := parent.recv():
                parent.send(judge.appraise(task) if task.appraise_only else judge.grade(task))
    except CourseError as error:
        parent.send(error)
    except EOFError, ConnectionError:
        pass


def _leave_with_parent() -> None:
    """However the command ends, our input closes. The fork server then ends the worker."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
