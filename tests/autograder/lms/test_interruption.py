"""Intake stopped at every one of its writes, and run again."""

import errno
import os
import shutil
import signal
from contextlib import suppress
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest

from tests.support.classroom import handin, notebook
from tests.support.platforms import ADA, ON_TIME, OTHER_ADA, TOM, ZOE, write_files

ADAS = [ADA, OTHER_ADA]


def fail_at(step, fail, patch):
    """Make the step-th change to the disk fail. A file that is being written is left half done."""
    steps = count()

    def guard(name):
        real = getattr(Path, name)

        def guarded(path, *arguments, **options):
            if next(steps) == step:
                if name == "write_bytes":
                    real(path, arguments[0][: len(arguments[0]) // 2])
                fail()
            return real(path, *arguments, **options)

        patch.setattr(Path, name, guarded)

    for name in ("write_bytes", "rename", "replace", "mkdir"):
        guard(name)


def killed(step, run):
    if (child := os.fork()) == 0:
        try:
            fail_at(step, lambda: os.kill(os.getpid(), signal.SIGKILL), pytest.MonkeyPatch())
            run()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def out_of_space(step, run):
    failures = []

    def fail():
        failures.append(OSError(errno.ENOSPC, "No space left on device"))
        raise failures[0]

    with pytest.MonkeyPatch.context() as patch:
        fail_at(step, fail, patch)
        with suppress(OSError):
            run()
    return bool(failures)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("stop", [killed, out_of_space])
def test_running_again_gives_what_an_unbroken_run_gives(room, stop):
    """The run has a newcomer, resubmissions, a folder made by hand, and two ids that swap."""
    sheet = room.sheet("brightspace", [*ADAS, TOM, ZOE])
    earlier = handin(ADA, "draft", ON_TIME - timedelta(days=1))
    room.settings('[same_student]\n"brightspace 41101" = "aquill2"')
    room.take_in(room.download("brightspace", [earlier, *map(handin, ADAS)]), sheet)
    room.settings('[same_student]\n"brightspace 41101" = "aquill"')
    write_files(room.course.submitted("treed", "ps1"), {"ps1.ipynb": notebook("by hand")})
    again = handin(ADA, "again", ON_TIME + timedelta(days=1))
    download = room.download("brightspace", [again, handin(TOM), handin(ZOE)])
    start = shutil.copytree(room.course.root, room.folder / "start")

    def run():
        room.take_in(download, sheet)

    run()
    unbroken = room.state()
    work = {"aquill": "again", "aquill2": "aquill2", "treed": "treed", "z_berg": "z_berg"}
    assert room.work() == work
    assert (room.earlier("aquill"), room.earlier("treed")) == (["aquill", "draft"], ["by hand"])
    for step in count():
        shutil.rmtree(room.course.root)
        shutil.copytree(start, room.course.root)
        if not stop(step, run):
            break
        if step % 2:
            room.take_in()  # a plain `grade` in between
        run()
        assert room.state() == unbroken, step
    assert step > 30
