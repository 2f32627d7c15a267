"""Running one test cell: in the judge or, if the instructor lists it, in the worker."""

import ast
import builtins
import io
import math
from contextlib import suppress
from dataclasses import dataclass, replace
from traceback import walk_tb
from types import CodeType
from typing import Any, Literal

from autograder.execution.containment import quietly, time_limit
from autograder.execution.session import WorkerSession
from autograder.model.assignment import SourceCell
from autograder.model.results import Score
from autograder.sandbox.outside.connection import CellError, CellRun
from autograder.sandbox.outside.watchdog import WorkerLost
from autograder.sandbox.wire.final_value import Final, reduced

_TEST_FILE = "<test>"
_OTHER_ENDING = "The test ends in another kind of value than it does for the model solution."
_ABOVE_POINTS = "The test ends in a number above its points, which may only be shown."
_ERROR_OUTPUT = "There was a warning or other error output, which may not be the test's own."

Ending = Literal["truth", "points", "none", "other"]


@dataclass(frozen=True)
class JudgeCode:
    """What the judge needs to run a test itself."""

    body: CodeType
    final: CodeType  # the expression that Jupyter would show, or `None`
    watch: list[str]  # the student's names that the test mentions
    push: list[str]  # names that the student's code would see the test change
    patchable: dict[str, Any]  # and the same for builtins and libraries


@dataclass(frozen=True)
class TestPlan:
    cell: SourceCell
    fetch: list[str]  # the names that are the student's
    in_judge: JudgeCode | None  # None for a test that runs in the worker
    imports: str = ""  # run in the worker first
    definitions: tuple[CodeType, ...] = ()  # its imports, functions and classes, for later tests
    allowed: set[str] | None = None  # what it did to the model's objects, and so may to a student's
    ending: Ending | None = (
        None  # the kind of final value that the model solution gave, if it passed
    )


@dataclass(frozen=True)
class TestRun:
    value: Final = None  # of the final expression. A `Score` is kept whole
    error: BaseException | None = None
    line: int = 0  # where in the test cell the error arose
    lost: str = ""  # why the worker did not survive the test
    module: str = ""  # a module that the student's code needed during the test, and lacked
    raised: frozenset[str] = frozenset()  # the built-in kinds of its errors, even those caught
    wrote_to_stderr: bool = False

    @property
    def ending(self) -> Ending:
        if isinstance(self.value, bool):
            return "truth"
        if isinstance(self.value, float) and 0 <= self.value < math.inf:
            return "points"
        return "none" if self.value is None else "other"

    def score(self, plan: TestPlan) -> float:
        """The final value counts as it did for the model solution: as a verdict, points or not."""
        points = plan.cell.points
        if self.error is not None or self.lost:
            return 0.0
        match plan.ending or self.ending, self.value:
            case ("truth", True) | ("none" | "other", _):
                return points
            case "points", float(credit) if 0 <= credit <= points + 1e-9:
                return min(float(credit), points)
        return 0.0

    def is_full_marks(self, plan: TestPlan) -> bool:
        if hasattr(self.value, "steps") and self.value and not plan.cell.points:
            return False  # nbgrader gives a new test cell 0 points, which any score would reach
        is_passed = self.error is None and not self.lost
        return is_passed and abs(self.score(plan) - plan.cell.points) <= 1e-6

    def doubt(self, plan: TestPlan) -> str:
        """Why the score is not certain, if it is not."""
        if not plan.cell.points:
            return ""
        if self.wrote_to_stderr and not plan.in_judge:
            return _ERROR_OUTPUT
        if self.error is not None or self.lost:
            return ""
        if plan.ending in (None, "points") and self.ending == "points" and not self.score(plan):
            return _ABOVE_POINTS if self.value else ""
        if plan.ending in (None, self.ending):
            return ""
        if plan.ending in ("truth", "points"):  # None, False, 0 and NaN plainly earn nothing
            is_number = plan.ending == "points" and type(self.value) is float
            is_plain = not self.value or is_number
        else:  # what was only shown for the model may be a failure here
            is_plain = self.value is True or self.ending == "other"
        return "" if is_plain else _OTHER_ENDING


def undefined_name(error: CellError) -> str:
    """The name that a NameError is about."""
    return error.message.removeprefix("name '").removesuffix("' is not defined")


def compile_test(tree: ast.Module, source: str) -> tuple[CodeType, CodeType]:
    """The test's statements, and its final expression."""
    body = list(tree.body)
    final: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if body and isinstance(last := body[-1], ast.Expr) and not source.rstrip().endswith(";"):
        final = last.value
        body.pop()
    return (
        compile(ast.Module(body, []), _TEST_FILE, "exec", optimize=0),
        compile(ast.Expression(final), _TEST_FILE, "eval", optimize=0),
    )


def run_test(session: WorkerSession, plan: TestPlan) -> TestRun:
    if plan.imports:
        imported = session.run(plan.imports, is_test=True)
        if imported.error or imported.lost:
            return replace(_failure(imported), line=0)
    connection, workspace = session.bridge().connection, session.workspace
    workspace.restore()
    with workspace.lending_test_data(to_worker=not plan.in_judge):
        if plan.in_judge:
            run = _run_in_judge(session, plan, plan.in_judge)
        else:
            run = run_in_worker(session, plan.cell)
        # `allowed` is None while the model solution runs, which may change what it likes.
        if altered := plan.allowed is not None and workspace.altered():
            with suppress(WorkerLost):
                connection.lose(f"changed the supplied file {altered[0]}")
    for definition in plan.definitions:
        session.run_in_judge(definition)
    if run.wrote_to_stderr:  # nbgrader's rule
        run = replace(run, error=AssertionError("the test wrote to stderr"))
    return replace(run, lost=connection.lost)


def run_in_worker(session: WorkerSession, test: SourceCell) -> TestRun:
    """What the test prints or draws is dropped."""
    run = session.run(test.source, is_test=True)
    if run.error or run.lost:
        return _failure(run)
    return TestRun(run.value, wrote_to_stderr=run.wrote_to_stderr)


def _run_in_judge(session: WorkerSession, plan: TestPlan, code: JudgeCode) -> TestRun:
    """The test passes only if the judge sees it finish, with the worker still there."""
    bridge = session.bridge()
    session.patches.originals |= code.patchable
    value, error, line = None, None, 0
    complaints = io.StringIO()  # the test's own: a student's warnings stay in the worker
    try:
        with quietly(complaints), time_limit(session.seconds, bridge.connection):
            bridge.begin_test(plan.fetch, code.watch, code.push, plan.allowed, plan.cell.source)
            exec(code.body, session.namespace)
            final = eval(code.final, session.namespace)
            value = final.out_of(plan.cell.points) if type(final) is Score else reduced(final)
    except BaseException as raised:
        error = raised
        frames = walk_tb(raised.__traceback__)
        line = next((n for at, n in frames if at.f_code.co_filename == _TEST_FILE), 0)
    with suppress(WorkerLost):
        if not bridge.connection.lost:
            bridge.connection.settle("MemoryError" if "MemoryError" in bridge.raised else "")
        with suppress(Exception):
            bridge.push_changes()
    return TestRun(
        value,
        error,
        line,
        module=bridge.missing_module,
        raised=frozenset(bridge.raised),
        wrote_to_stderr=error is None and bool(complaints.tell()),
    )


def _failure(run: CellRun) -> TestRun:
    if (error := run.error) is None:
        return TestRun(lost=run.lost)
    kind = getattr(builtins, error.kind)
    # These classes cannot be made from a message alone.
    kind = Exception if issubclass(kind, BaseExceptionGroup | UnicodeError) else kind
    exception: BaseException = kind(error.message)
    if isinstance(exception, NameError):
        exception.name = undefined_name(error)
    if not isinstance(exception, AssertionError):
        vars(exception)["__origin__"] = None  # the mark of an error that came from the worker
    return TestRun(None, exception, error.line, module=error.module, raised=frozenset({error.kind}))
