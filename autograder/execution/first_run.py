"""Running a repaired notebook's cells in a worker and its tests apart, noting what each did."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from autograder.common.python_code import DEFINITIONS, IMPORTS, parse, words
from autograder.execution.planning import GradingPlan
from autograder.execution.session import WorkerSession
from autograder.execution.testing import TestRun, run_test, undefined_name
from autograder.repair.actions import Action, RunCode, RunIfNeeded, RunTest
from autograder.repair.cells import MatchedCell
from autograder.repair.needs import Need
from autograder.repair.repairer import Repaired
from autograder.sandbox.outside.connection import CellRun, is_limit
from autograder.sandbox.outside.launcher import GraderFault

EXTRA_CELL_ALLOWANCE = 6  # all the cells that a student added share this many time limits

Step = str | int  # code, or the place of a test in the source


@dataclass
class NotebookRun:
    cells: dict[MatchedCell, CellRun] = field(default_factory=dict)
    tests: dict[int, TestRun] = field(default_factory=dict)  # by their place in the source
    undefined: dict[int, list[str]] = field(default_factory=dict)  # names that a test lacked
    needed: list[Need] = field(default_factory=list)  # those that were run early
    after_tests: set[MatchedCell] = field(default_factory=set)  # they could show hidden inputs
    skipped: int = 0  # added cells that were not run
    with_cells_left_out: set[int] = field(default_factory=set)  # the tests that came after those
    script: list[Step] = field(default_factory=list)  # all that ran, less what lost a worker


def run_cells_and_tests(
    session: WorkerSession, plan: GradingPlan, repaired: Repaired
) -> NotebookRun:
    done = NotebookRun()
    prepared = 0  # the judge has run its part of the source's cells up to here
    for index in run_up_to_each_test(session, repaired.actions, done):
        # Tests come out of order when an answer stands further down.
        for earlier in range(prepared if prepared <= index else 0, index):
            if earlier not in done.tests and earlier in plan.trusted:
                _run_trusted(session, plan, earlier)
        prepared, test = index + 1, plan.tests[index]
        done.tests[index] = run_test(session, test)
        done.undefined[index] = [n for n in test.fetch if n not in session.namespace]
        done.script.append(index)
        if done.skipped or session.has_dropped_cell:
            done.with_cells_left_out.add(index)
    return done


def run_up_to_each_test(
    session: WorkerSession, actions: Sequence[Action], done: NotebookRun
) -> Iterator[int]:
    """Run the cells, noting each in `done`, and yield each test's place when its turn comes."""
    allowance = EXTRA_CELL_ALLOWANCE * session.seconds
    has_run_theirs = session.has_own_modules

    def run_code(action: RunCode) -> CellRun:
        nonlocal allowance, has_run_theirs
        if action.is_extra and allowance <= 0:
            done.skipped += bool(action.cell)
            return CellRun()
        has_run_theirs = has_run_theirs or not action.is_setup
        bridge = session.bridge()
        run = session.run(action.code)
        if run.lost and not has_run_theirs:
            raise GraderFault(f"A set-up cell {run.lost}.")
        if action.is_extra:
            allowance -= session.seconds if run.lost else bridge.connection.watchdog.charged
        if action.cell:
            shown = run
            if bridge.has_seen_inputs:
                shown = _without_hidden_inputs(run, action.code)
                done.after_tests.add(action.cell)
            done.cells.setdefault(action.cell, shown)
        if not run.lost:
            done.script.append(action.code)
        elif is_limit(run.lost) and (rest := _definitions(action.code)):
            run_code(RunCode(rest))  # a function is not lost to the trial run under it
        return run

    for action in actions:
        match action:
            case RunCode():
                run_code(action)
            case RunIfNeeded(need, codes) if run_code(RunCode(f"{need.name} is None")).error:
                done.needed.append(need)
                for code in codes:
                    run_code(RunCode(code))
            case RunTest(index):
                yield index


def _definitions(code: str) -> str:
    """The cell's imports, functions and classes, if it has anything else."""
    body = parse(code).body
    kept = [statement for statement in body if isinstance(statement, DEFINITIONS + IMPORTS)]
    return "\n".join(map(ast.unparse, kept)) if len(kept) < len(body) else ""


def _run_trusted(session: WorkerSession, plan: GradingPlan, index: int) -> None:
    session.bridge()
    session.workspace.restore()
    for code in plan.trusted[index]:
        # It ran for the model solution. If a failure matters, the test will fail too.
        session.run_in_judge(code)


def _without_hidden_inputs(run: CellRun, code: str) -> CellRun:
    """Code that a test has called could repeat the test's inputs in a later error message."""
    if run.error is None:
        return run
    if run.error.kind == "NameError" and undefined_name(run.error) in words(code):
        return run
    return replace(run, error=replace(run.error, message=""))
