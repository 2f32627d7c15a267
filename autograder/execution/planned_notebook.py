"""One notebook, with one release's figures, made ready to grade copies of."""

from collections.abc import Callable, Mapping
from pathlib import Path

from autograder.common.python_code import imported_packages
from autograder.execution.helper_modules import HelperModules
from autograder.execution.planning import GradingPlan, Planner
from autograder.execution.second_run import run_tests_beside_code
from autograder.execution.session import WorkerSession
from autograder.execution.tasks import DEFAULT_SECONDS, Job
from autograder.execution.workspace import Workspace
from autograder.model.assignment import Edition
from autograder.model.packages import INSTRUCTORS_PACKAGES
from autograder.repair.repairer import Repairer
from autograder.sandbox.outside.launcher import Launcher


class PlannedNotebook:
    def __init__(
        self, job: Job, launcher: Launcher, edition: Edition, is_earlier: bool = False
    ) -> None:
        """Runs the model solution. With today's figures, a test that it fails is a CourseError."""
        course, assignment = job.course, job.assignment
        source = course.source(assignment.name)
        changed = edition.files.items() - assignment.files.items()
        earlier = {Path(name): course.kept_file(digest) for name, digest in changed}
        self.edition, self.source = edition, edition.notebook
        self._launcher, self._seconds = launcher, job.seconds
        self._modules = HelperModules(source, course.supplies(assignment.name), earlier)
        self.workspace = Workspace(
            launcher.folder,
            supplies={name: source / name for name in job.handed_out_files()} | earlier,
            student_files={Path(n): text.encode() for n, text in assignment.student_files.items()},
            test_data={Path(name): source / name for name in assignment.test_data},
            shelf=launcher.shelf() if assignment.test_data else None,
        )

        def plan(session: WorkerSession) -> GradingPlan:
            return Planner(self.source, session, job, is_earlier).plan()

        self.plan = self._with_model(plan)
        self.run_twice = self._tests_to_run_twice()
        self.repairer = Repairer(self.source, self.plan.asked)

    def in_new_worker[T](
        self,
        work: Callable[[WorkerSession], T],
        own_files: Mapping[Path, bytes],
        is_model: bool = False,
    ) -> T:
        """What `work` gives in a fresh worker, whose folder has the handout and `own_files`."""
        # The first run of a test pays for its imports, which a short limit should not forbid.
        seconds = max(self._seconds, DEFAULT_SECONDS) if is_model else self._seconds

        def attempt() -> T:
            session = WorkerSession(self._launcher, self.workspace, seconds, own_files)
            with self._modules.in_use(), session:
                return work(session)

        return self._launcher.attempt(attempt, for_all=is_model)

    def _with_model[T](self, work: Callable[[WorkerSession], T]) -> T:
        return self.in_new_worker(work, self.workspace.model_files, is_model=True)

    def _tests_to_run_twice(self) -> set[int]:
        """The ordinary tests: those that the model solution passes beside its code too."""
        tests = self.plan.tests
        isolated = {
            index
            for index, test in tests.items()
            if test.in_judge
            and imported_packages(test.cell.source).keys().isdisjoint(INSTRUCTORS_PACKAGES)
        }
        if not isolated:
            return isolated
        code = ((index, cell) for index, cell in enumerate(self.source.cells) if cell.is_code)
        script = [index if cell.is_test else cell.source for index, cell in code]
        runs = self._with_model(lambda new: run_tests_beside_code(new, script, tests, isolated))
        return {index for index, run in runs.items() if run.is_full_marks(tests[index])}
