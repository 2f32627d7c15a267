"""Running each test on the model solution once, to learn what it may take from a student."""

import ast
import builtins
import os
from dataclasses import dataclass, replace
from types import CodeType

from autograder.common.errors import CourseError
from autograder.common.python_code import (
    IMPORTS,
    bound_by,
    global_names,
    imports,
    parse,
    parse_whole,
    words,
)
from autograder.execution import model_faults as faults
from autograder.execution.helper_modules import module_names
from autograder.execution.ownership import Ownership
from autograder.execution.session import WorkerSession
from autograder.execution.source_code import imports_of_what_it_may_patch, statements
from autograder.execution.tasks import Job
from autograder.execution.testing import (
    JudgeCode,
    TestPlan,
    TestRun,
    compile_test,
    run_test,
)
from autograder.model.assignment import SourceCell, SourceNotebook
from autograder.sandbox.wire.patches import patchable

# With this set, `bayeslab` makes the checks on a question that it skips for a student's work.
_MODEL_RUN = "BAYESLAB_MODEL_RUN"


@dataclass(frozen=True)
class GradingPlan:
    """Each is by a cell's place in the source."""

    tests: dict[int, TestPlan]
    trusted: dict[int, list[CodeType]]  # the statements that the judge runs too, for later tests
    asked: dict[int, set[str]]  # the names that an answer must define
    unproven: frozenset[str]  # the ids of the tests that the model solution did not pass


class NeedsListing(CourseError):
    """Some tests pass only in the worker. `obstacles` says why, by each one's id."""

    def __init__(self, job: Job, obstacles: dict[str, str]) -> None:
        super().__init__(faults.needs_listing(job, obstacles))
        self.obstacles = obstacles


class Planner:
    def __init__(
        self, notebook: SourceNotebook, session: WorkerSession, job: Job, is_earlier: bool = False
    ) -> None:
        """With `is_earlier` figures, the model solution need not pass today's tests."""
        self._is_earlier = is_earlier
        self._job, self._notebook, self._session = job, notebook, session
        self._code = {i: cell for i, cell in enumerate(notebook.cells) if cell.is_code}
        cells = self._code.values()
        self._judge_runs_tests = any(c.is_test and not job.is_unisolated(c) for c in cells)
        self._names = Ownership(job, notebook, session, self._judge_runs_tests)
        self._in_worker = {n for c in cells if not c.is_test for n in global_names(c.source)}
        found = (statement for cell in cells for statement in statements(cell.source))
        self._in_imports = {word for s in found if s.modules for word in s.words}
        self._test_imports: dict[str, str] = {}  # those that ran in the judge, by bound name
        self._obstacles: dict[str, str] = {}  # why each of these tests cannot run isolated
        self._unproven: set[str] = set()
        self._tests: dict[int, TestPlan] = {}

    def plan(self) -> GradingPlan:
        os.environ[_MODEL_RUN] = "1"
        self._session.run(f"__import__('os').environ['{_MODEL_RUN}'] = '1'")
        try:
            self._plan_cells()
        except CourseError:
            if not self._obstacles:  # otherwise the error may follow from them
                raise
        finally:
            os.environ.pop(_MODEL_RUN, None)
        if self._obstacles:
            raise NeedsListing(self._job, self._obstacles)
        names = self._names
        return GradingPlan(self._tests, names.trusted, names.asked, frozenset(self._unproven))

    def _plan_cells(self) -> None:
        was_tested = False  # the latest answer
        for index, cell in self._code.items():
            if cell.is_test:
                self._plan_test(index, cell)
                was_tested = True
            elif cell.is_answer:
                if was_tested:
                    self._names.in_latest_answer.clear()
                self._names.run_answer(index, cell)
                was_tested = False
            else:
                self._plan_setup(index, cell)

    def _plan_setup(self, index: int, cell: SourceCell) -> None:
        """Any other cell may show an error on purpose, but not the folded one."""
        self._names.run_setup(index, cell)
        error = self._names.last_error
        if error and cell.is_hidden_setup and self._job.is_build_check:
            text = faults.cell_error(self._job, error, "every student's hidden set-up would fail")
            raise faults.in_cell(self._job, self._notebook, cell, text)

    def _plan_test(self, index: int, cell: SourceCell) -> None:
        self._session.run("\n".join(each.statement for each in imports(cell.released)))
        self._names.trusted[index] = [s.code for s in statements(cell.source) if s.is_definition]
        if self._job.is_unisolated(cell):
            self._plan_in_worker(index, cell)
        elif obstacle := self._plan_in_judge(index, cell):
            # Listing it under [unisolated] is advised only if it passes in the worker.
            self._session.replace_worker()
            self._plan_in_worker(index, cell, obstacle)
            self._note_obstacle(cell, obstacle)
        self._names.first_error = None

    def _plan_in_judge(self, index: int, cell: SourceCell) -> str:
        """Returns why the test cannot run there, if it cannot."""
        try:
            imports, tree = self._without_student_imports(cell)
            body, final = compile_test(tree, cell.source)
        except SyntaxError as error:
            return f"line {error.lineno} is not plain Python ({error.msg}). It can use no magics."
        mentioned, students = words(cell.source), self._names.students
        for each in imports_of_what_it_may_patch(cell.source):
            self._session.run_in_judge(each)
        code = JudgeCode(
            body,
            final,
            watch=sorted(students & mentioned),
            push=sorted(mentioned & {*self._in_worker, *vars(builtins)}),
            patchable=patchable(self._names.tested | self._in_imports),
        )
        plan = TestPlan(cell, self._names.to_fetch(), code, imports)
        run = self._run_test(plan)
        bridge = self._session.bridge()
        if run.is_full_marks(plan) or self._is_earlier:
            self._keep(index, replace(plan, allowed=bridge.operations), run)
            return ""
        if run.error is not None and not run.lost:
            kind = bridge.refused_comparison
            return faults.refused_comparison(kind) if kind else faults.failed_check(cell, run)
        if type(run.value) is float and not run.lost:  # it may catch its own failures
            return f"it gives the model solution {run.value:g} of {cell.points:g} points."
        raise self._fault(cell, faults.wrong_score(cell, run))

    def _without_student_imports(self, cell: SourceCell) -> tuple[str, ast.Module]:
        """The test's imports of modules that students finish, for the worker, and the rest."""
        tree = parse_whole(cell.source)
        modules = module_names(self._session.workspace.student_files)
        imports = []
        for node in [node for node in tree.body if isinstance(node, IMPORTS)]:
            (statement,) = statements(text := ast.unparse(node))
            if modules.intersection(statement.modules):
                changed = self._names.run_in_worker(replace(cell, source=text))
                self._names.give_to_student(changed | statement.binds)
                imports.append(text)
                tree.body.remove(node)
            else:
                self._test_imports |= dict.fromkeys(statement.binds, text)
        return "\n".join(imports), tree

    def _plan_in_worker(self, index: int, cell: SourceCell, obstacle: str = "") -> None:
        # In a notebook, it could use what an earlier test imported.
        needed = (self._test_imports.keys() & words(cell.source)) - self._names.students
        imports = "\n".join(sorted({self._test_imports[name] for name in needed}))
        definitions = tuple(self._names.trusted[index]) if self._judge_runs_tests else ()
        plan = TestPlan(cell, self._names.to_fetch(), None, imports, definitions)
        run = self._run_test(plan)
        self._keep(index, replace(plan, allowed=set()), run)
        if run.is_full_marks(plan) or self._is_earlier:
            return
        # Under "all" there need be no model solution. `build` checks any that there is.
        if self._job.unisolated == "all" and not self._lacks_file():
            return
        if run.error is None or run.lost:
            raise self._fault(cell, faults.wrong_score(cell, run))
        if supplier := self._isolated_test_that_sets(run.error, index):
            if obstacle:
                self._note_obstacle(cell, obstacle)
            self._note_obstacle(supplier, f"it sets a name that {cell.grade_id} uses there.")
        problem = obstacle or faults.failed_check(cell, run)
        raise self._fault(cell, f"{problem} {faults.remedy(self._job, cell, run)}")

    def _keep(self, index: int, plan: TestPlan, model: TestRun) -> None:
        if model.is_full_marks(plan):
            self._tests[index] = replace(plan, ending=model.ending)
        else:
            self._tests[index] = plan
            self._unproven.add(plan.cell.grade_id)

    def _note_obstacle(self, test: SourceCell, why: str) -> None:
        self._obstacles[test.grade_id] = faults.cannot_run_isolated(
            self._job, self._notebook, test, why
        )

    def _isolated_test_that_sets(self, error: BaseException, index: int) -> SourceCell | None:
        """The test above, if any, that sets the name which a test in the worker lacked."""
        name = error.name if isinstance(error, NameError) else None
        above = (test for place, test in self._tests.items() if place < index and test.in_judge)
        return next((t.cell for t in above if name in bound_by(parse(t.cell.source))), None)

    def _run_test(self, plan: TestPlan) -> TestRun:
        run = run_test(self._session, plan)
        self._session.workspace.allow_changes_so_far()
        return run

    def _lacks_file(self) -> bool:
        _, error = self._names.first_error or (None, None)
        return bool(error and faults.file_remedy(self._job, error.kind, error.message))

    def _fault(self, test: SourceCell, text: str) -> CourseError:
        """An error in a cell since the last test is the likelier cause, so it is named instead."""
        if self._names.first_error:
            cell, error = self._names.first_error
            text = faults.cell_error(self._job, error)
            return faults.in_cell(self._job, self._notebook, cell, text)
        return faults.in_cell(self._job, self._notebook, test, text)
