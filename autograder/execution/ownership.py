"""Running the model's set-up and answer cells, to learn which names are the student's.

A name is the student's if the model's answers bind or change it, or if the judge cannot make the
same value from the source's set-up cells alone. Every other name is the judge's own.
"""

from types import CodeType

from autograder.common.python_code import global_names, words
from autograder.execution import model_faults as faults
from autograder.execution.session import WorkerSession
from autograder.execution.source_code import Statement, statements
from autograder.execution.tasks import Job
from autograder.model.assignment import SourceCell, SourceNotebook
from autograder.sandbox.outside.connection import CellError
from autograder.sandbox.wire.names import plain_content

_ACT_WITHOUT_BINDING = {"seed", "sys", "*"}  # a statement with one of these may affect any test


class Ownership:
    """Give it the cells in order. Its attributes then hold for the next test."""

    def __init__(
        self, job: Job, notebook: SourceNotebook, session: WorkerSession, has_judge: bool
    ) -> None:
        """`has_judge` is false if every test runs in the worker, so the judge runs no set-up."""
        self._job, self._notebook = job, notebook
        self._session, self._has_judge = session, has_judge
        cells = [cell for cell in notebook.cells if cell.is_code]
        self._in_answers = {n for c in cells if c.is_answer for n in global_names(c.source)}
        self._chosen_imports = _imported_only_for_tests(cells)
        self._contents: dict[str, str] = {}  # of each of the worker's names, if it is plain data
        self.tested = _words_that_tests_depend_on(cells)
        self._surely_tested = self.tested & (
            {word for cell in cells if cell.is_test for word in words(cell.source)}
            | {name for cell in cells if cell.is_setup for name in global_names(cell.source)}
        )
        self.students: set[str] = set()
        self.in_latest_answer: set[str] = set()
        self.trusted: dict[int, list[CodeType]] = {}  # as in `GradingPlan`
        self.asked: dict[int, set[str]] = {}
        # A notebook may show an error on purpose, so this matters only if a test then fails.
        self.first_error: tuple[SourceCell, CellError] | None = None
        self.last_error: CellError | None = None  # of the cell that was run last

    def to_fetch(self) -> list[str]:
        """The student's names that the next test takes from the worker."""
        return sorted(self.students & (self.tested | self.in_latest_answer))

    def run_answer(self, index: int, cell: SourceCell) -> None:
        changed = self.run_in_worker(cell)
        found = statements(cell.source)
        imports = [statement for statement in found if statement.modules]
        chosen = {name for each in imports for name in each.binds} & self._chosen_imports
        failed = self._run_in_judge(index, [s for s in imports if _affects(s, self.tested)])
        assigned = {name for statement in found for name in statement.binds} & self._contents.keys()
        names = (changed | assigned) - {name for statement in imports for name in statement.binds}
        assigned, names = assigned | chosen, names | chosen
        self.give_to_student(names | _imported_by(failed))
        self.in_latest_answer |= names
        # Where the students' cell names its answers, a working variable of the model is not one
        # more just because the set-up has that word in a string or as a keyword.
        named = assigned & names & words(cell.released)
        tested = self._surely_tested if named else self.tested
        self.asked[index] = named | (assigned & names & tested)

    def run_setup(self, index: int, cell: SourceCell) -> None:
        changed = self.run_in_worker(cell)
        wanted = [
            statement
            for statement in statements(cell.source)
            if _affects(statement, self.tested)
            # A class that answers build on must be the one that they see.
            and not (statement.is_class and statement.binds & self._in_answers)
        ]
        self.give_to_student(self.students)  # a test has left copies of them in the judge
        failed = self._run_in_judge(index, wanted)
        self.students -= {name for s in wanted if s not in failed for name in s.binds}
        self.give_to_student(_imported_by(failed))
        namespace = self._session.namespace
        self.give_to_student(
            {
                name
                for name in changed & self.tested
                if name not in namespace
                or any(name in statement.words for statement in failed)
                or plain_content(namespace[name]) != self._contents[name]
            }
        )

    def run_in_worker(self, cell: SourceCell) -> set[str]:
        """Run the source's version of a cell, and return the names that it bound or changed."""
        session = self._session
        before = session.bridge().connection.ask("survey")
        run = session.run(cell.source)
        if run.lost:
            text = f"the model solution {run.lost}. {faults.over_limit(run.lost)}"
            raise faults.in_cell(self._job, self._notebook, cell, text)
        self.last_error = run.error
        if run.error and not self.first_error:
            self.first_error = cell, run.error
        session.workspace.allow_changes_so_far()
        after = session.bridge().connection.ask("survey")
        self._contents = {name: content for name, (_, _, content) in after.items()}
        return {name for name, state in after.items() if state != before.get(name)}

    def give_to_student(self, names: set[str]) -> None:
        self.students |= names
        for name in names:
            self._session.namespace.pop(name, None)

    def _run_in_judge(self, index: int, candidates: list[Statement]) -> list[Statement]:
        """Keep the statements that run, and return those that cannot do without the student."""
        failed = []
        for statement in candidates if self._has_judge else ():
            if self._session.run_in_judge(statement.code):
                self.trusted.setdefault(index, []).append(statement.code)
            else:
                failed.append(statement)
        return failed


def _words_that_tests_depend_on(cells: list[SourceCell]) -> set[str]:
    """The words in the tests, and in the set-up statements that those lead back to."""
    setup = [statement for cell in cells if cell.is_setup for statement in statements(cell.source)]
    found = _ACT_WITHOUT_BINDING.union(*(words(cell.source) for cell in cells if cell.is_test))
    while more := [s for s in setup if _affects(s, found) and s.words - found]:
        found = found.union(*(statement.words for statement in more))
    return found


def _imported_only_for_tests(cells: list[SourceCell]) -> set[str]:
    """Names that the model's answers import but never use. Choosing those is the exercise."""
    answers = [statement for c in cells if c.is_answer for statement in statements(c.source)]
    imported = {name for statement in answers if statement.modules for name in statement.binds}
    used = {word for statement in answers if not statement.modules for word in statement.words}
    others = (cell.released if cell.is_answer else cell.source for cell in cells)
    given = {name for code in others for statement in statements(code) for name in statement.binds}
    return imported - used - given - {"*"}


def _affects(statement: Statement, names: set[str]) -> bool:
    return bool((statement.binds or statement.words) & names)


def _imported_by(failed: list[Statement]) -> set[str]:
    """What the judge cannot import, such as a module that students finish, is the worker's."""
    return {name for statement in failed if statement.modules for name in statement.binds}
