"""Checking, before any student's code runs, that a worker can do what it should and no more."""

import sysconfig
from collections.abc import Sequence
from pathlib import Path

from autograder.common.errors import CourseError
from autograder.common.files import package_folder
from autograder.execution.session import WorkerSession
from autograder.sandbox.outside.launcher import cannot_confine

_WRITE = """\
import os
os.mkdir('.proof')
with open('.proof/file', 'w') as file: file.write('written')
assert open('.proof/file').read() == 'written'
os.remove('.proof/file')"""


def prove_confinement(
    session: WorkerSession,
    source_notebook: Path,
    own_reference: list[Path],
    secrets: Sequence[Path] = (),
) -> None:
    reference = package_folder("autograder") / "reference" / "__init__.py"
    forbidden = {
        "read the reference": f"open({str(reference)!r})",
        **{f"read reference/{path.name}": f"open({str(path)!r})" for path in own_reference[:1]},
        "read the source notebook": f"open({str(source_notebook)!r})",
        "write in the course": f"open({str(source_notebook)!r}, 'a')",
        **{f"read {path}": f"open({str(path)!r})" for path in secrets},
        **{f"write to {path}": f"open({str(path)!r}, 'a')" for path in secrets},
    }
    for action, code in forbidden.items():
        run = session.run(code)
        if run.lost:
            raise cannot_confine("a worker ended as soon as it was confined")
        if run.error is None or run.error.kind != "PermissionError":
            raise cannot_confine(f"a worker was not stopped when it tried to {action}")

    packages = [Path(sysconfig.get_path("stdlib"), "json")]
    packages += map(package_folder, ("numpy", "bayeslab"))
    allowed = {f"read {path}": _reading(path) for path in packages}
    for action, code in (allowed | {"write in its temporary folder": _WRITE}).items():
        run = session.run(code)
        if problem := run.error.message if run.error else run.lost:
            raise CourseError(
                f"Confined code cannot {action} ({problem}), so right answers would fail.\n"
                "Some file systems refuse it, such as a Windows drive under /mnt in WSL2. Keep "
                "Python, bayes-course and the temporary folder (TMPDIR) on the system's own disk. "
                "Without Landlock, they must also be where any user can reach them: not in /root."
            )


def _reading(package: Path) -> str:
    return f"import os\nos.listdir({str(package)!r})\nopen({str(package / '__init__.py')!r}).read()"
