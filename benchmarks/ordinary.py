"""An ordinary nbgrader assignment, whose tests are run twice, beside stock nbgrader."""

import random
import tempfile
from pathlib import Path

from autograder.model.course import Course
from benchmarks.grading import SEED, ours, stock_time
from benchmarks.timing import table, timed
from tests.support.courses import hand_in
from tests.support.notebooks import Notebook, answer, hidden, tagged

# For each exercise: a right answer, a wrong one, and the test.
PYTHON = {
    "mean": ("mean = sum(xs) / len(xs)", "mean = sum(xs)", "assert abs(mean - 5) < 1e-9"),
    "squares": (
        "def squares(n): return [i * i for i in range(n)]",
        "def squares(n): return [i * 2 for i in range(n)]",
        "for n in range(10): assert squares(n) == [i**2 for i in range(n)]",
    ),
    "tally": (
        "def tally(text): return {w: text.split().count(w) for w in text.split()}",
        "def tally(text): return dict.fromkeys(text.split(), 1)",
        "assert tally('a b a') == {'a': 2, 'b': 1} and tally('') == {}",
    ),
    "stack": (
        "class Stack(list):\n    def push(self, x): self.append(x)",
        "class Stack(list):\n    def push(self, x): self.insert(0, x)",
        "s = Stack()\ns.push(1)\ns.push(2)\nassert s.pop() == 2 and len(s) == 1",
    ),
    "centre": (
        "def centre(a): return a - a.mean(axis=0)",
        "def centre(a): return a - a.mean()",
        "np.testing.assert_allclose(centre(np.array([[1, 2], [3, 8]])), [[-1, -3], [1, 3]])",
    ),
}
TABLES = {
    "totals": (
        "totals = sales.groupby('shop').n.sum()",
        "totals = sales.groupby('shop').n.mean()",
        "assert totals.to_dict() == {'a': 6, 'b': 9}",
    ),
    "large": (
        "def large(table): return table[table.n > 2]",
        "def large(table): return table[table.n > 5]",
        "assert list(large(sales).index) == [1, 2]",
    ),
}
SETUP = "import numpy as np\nxs = [1, 5, 9]"
SALES = "import pandas as pd\nsales = pd.DataFrame({'shop': list('aab'), 'n': xs})"
ASSIGNMENTS = {
    "Python and NumPy": (SETUP, PYTHON),
    "with pandas too": (f"{SETUP}\n{SALES}", PYTHON | TABLES),
}


def new_class(folder, setup, exercises, size):
    course, chance = Course(Path(tempfile.mkdtemp(dir=folder))), random.Random(SEED)
    cells = [tagged("setup", setup)]
    for name, (right, _, test) in exercises.items():
        cells += [answer(name, right), hidden(f"test_{name}", test)]
    Notebook.of(*cells).save(course.source("hw") / "hw.ipynb")
    timed(course.root, "bayes-course", "build")
    for number in range(size):
        typed = {
            name: f"{wrong if chance.random() < 0.2 else right}  # {number}"
            for name, (right, wrong, _) in exercises.items()
        }
        work = Notebook.read(course.release("hw") / "hw.ipynb").fill(**typed)
        hand_in(course, f"simulated-{number:04}", work, "hw")
    return course


def race(folder, label, setup, exercises):
    rows, theirs = [], None
    for size in (30, 300, 1000):
        course = new_class(folder, setup, exercises, size)
        seconds = ours(course, "hw").seconds
        theirs = theirs or stock_time(
            lambda n: new_class(folder, setup, exercises, n), "hw", course
        )
        figures = f"{seconds:.1f} s", f"{theirs(size):,.0f} s", f"{theirs(size) / seconds:.0f}×"
        rows.append([f"{label}, {size:,} students", *figures])
    return rows


def main():
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for label, each in ASSIGNMENTS.items() for row in race(folder, label, *each)]
    table(["Ordinary tests", "Ours", "Stock nbgrader", "Ratio"], *rows)


if __name__ == "__main__":
    main()
