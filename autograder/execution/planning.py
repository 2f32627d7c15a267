"""Running each test on the model solution once, to learn what it may take from a student."""

import ast
import builtins
import os
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

from autograder.common.errors import CourseError
from autograder.common.python_code import IMPORTS, global_names, imports, parse_whole, words
from autograder.execution import model_faults as faults
from autograder.execution.copy_checks import CopyChecks
from autograder.execution.helper_modules import module_names
from autograder.execution.ownership import Ownership
from autograder.execution.runner import NotebookRunner
from autograder.execution.source_code import import_what_it_may_patch, statements
from autograder.execution.tasks import Job
from autograder.execution.testing import (
    JudgeCode,
    TestPlan,
    TestRun,
    as_points,
    compile_test,
    is_truth,
    run_test,
    unchanged,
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


class Planner:
    def __init__(self, notebook: SourceNotebook, runner: NotebookRunner, job: Job) -> None:
        self._job, self._notebook, self._runner = job, notebook, runner
        self._code = {i: cell for i, cell in enumerate(notebook.cells) if cell.is_code}
        cells = self._code.values()
        self._judge_runs_tests = any(c.is_test and not job.is_unisolated(c) for c in cells)
        self._names = Ownership(notebook, runner, self._judge_runs_tests)
        self._in_worker = {n for c in cells if not c.is_test for n in global_names(c.source)}
        found = (statement for cell in cells for statement in statements(cell.source))
        self._in_imports = {word for s in found if s.modules for word in s.words}
        self._test_imports: dict[str, str] = {}  # those that ran in the judge, by bound name
        self._obstacles: dict[str, str] = {}  # why each of these tests cannot run isolated
        self._copy_checks = CopyChecks(runner)
        self._tests: dict[int, TestPlan] = {}

    def plan(self) -> GradingPlan:
        os.environ[_MODEL_RUN] = "1"
        self._runner.run(f"__import__('os').environ['{_MODEL_RUN}'] = '1'")
        try:
            self._plan_cells()
        except CourseError:
            if not self._obstacles:  # otherwise the error may follow from them
                raise
        finally:
            os.environ.pop(_MODEL_RUN, None)
        if self._obstacles:
            raise CourseError(faults.needs_listing(self._job, self._notebook.name, self._obstacles))
        return GradingPlan(self._tests, self._names.trusted, self._names.asked)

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
            raise faults.in_cell(self._notebook, cell, text)

    def _plan_test(self, index: int, cell: SourceCell) -> None:
        self._runner.run("\n".join(each.statement for each in imports(cell.released)))
        self._names.trusted[index] = [s.code for s in statements(cell.source) if s.is_definition]
        if self._job.is_unisolated(cell):
            self._plan_in_worker(index, cell)
        elif obstacle := self._plan_in_judge(index, cell):
            # Listing it under [unisolated] is advised only if it passes in the worker.
            self._runner.replace_worker()
            self._plan_in_worker(index, cell, obstacle)
            self._obstacles[cell.grade_id] = obstacle
        self._names.first_error = None

    def _plan_in_judge(self, index: int, cell: SourceCell) -> str:
        """Returns why the test cannot run there, if it cannot."""
        try:
            imports, tree = self._without_student_imports(cell)
            body, final = compile_test(tree, cell.source)
        except SyntaxError as error:
            return f"line {error.lineno} is not plain Python ({error.msg}). It can use no magics."
        mentioned, students = words(cell.source), self._names.students
        import_what_it_may_patch(cell.source)
        code = JudgeCode(
            body,
            final,
            watch=sorted(students & mentioned),
            push=sorted(mentioned & {*self._in_worker, *vars(builtins)}),
            patchable=patchable(self._names.tested | self._in_imports),
        )
        body, final = compile_test(self._copy_checks.watch(tree, students), cell.source)
        watched = replace(code, body=body, final=final)
        plan = TestPlan(cell, self._names.to_fetch(), watched, imports)
        run = self._run_test(plan)
        means: Any = "points" if as_points(run.value) is not None else "nothing"
        plan = replace(plan, in_judge=code, final_means="passed" if is_truth(run.value) else means)
        if run.error is not None and not run.lost:
            kind = self._runner.bridge().refused_comparison
            return faults.refused_comparison(kind) if kind else faults.failed_check(cell, run)
        if not _is_full_marks(plan, run):
            if type(run.value) in (int, float) and not run.lost:  # it may catch its own failures
                return f"it gives the model solution {run.value!r} of {cell.points:g} points."
            raise self._fault(cell, faults.wrong_score(cell, run))
        if self._copy_checks.found:
            return faults.always_passes(cell, *self._copy_checks.found)
        read = (self._copy_checks.read & self._in_worker) - students
        givens = unchanged(self._runner, tuple(sorted(read))) if read else ()
        self._tests[index] = replace(plan, allowed=self._runner.bridge().operations, givens=givens)
        return ""

    def _without_student_imports(self, cell: SourceCell) -> tuple[str, ast.Module]:
        """The test's imports of modules that students finish, for the worker, and the rest."""
        tree = parse_whole(cell.source)
        modules = module_names(self._runner.workspace.student_files)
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
        self._tests[index] = replace(plan, allowed=set())
        if _is_full_marks(plan, run):
            return
        # Under "all" there need be no model solution. `build` checks any that there is.
        if self._job.unisolated == "all" and not self._lacks_file():
            return
        if run.error is None or run.lost:
            raise self._fault(cell, faults.wrong_score(cell, run))
        problem = obstacle or faults.failed_check(cell, run)
        raise self._fault(cell, f"{problem} {faults.remedy(self._job, cell, run)}")

    def _run_test(self, plan: TestPlan) -> TestRun:
        run = run_test(self._runner, plan)
        self._runner.workspace.allow_changes_so_far()
        return run

    def _lacks_file(self) -> bool:
        _, error = self._names.first_error or (None, None)
        return bool(error and faults.file_remedy(self._job, error.kind, error.message))

    def _fault(self, test: SourceCell, text: str) -> CourseError:
        """An error in a cell since the last test is the likelier cause, so it is named instead."""
        if self._names.first_error:
            cell, error = self._names.first_error
            return faults.in_cell(self._notebook, cell, faults.cell_error(self._job, error))
        return faults.in_cell(self._notebook, test, text)


def _is_full_marks(plan: TestPlan, run: TestRun) -> bool:
    return run.error is None and not run.lost and abs(run.score(plan) - plan.cell.points) <= 1e-6
