"""An ordinary test's score is what a notebook would give, or the exercise waits for a person."""

import pytest

from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.workflows.build import build
from autograder.workflows.grade import grade
from tests.support.courses import hand_in, paste
from tests.support.notebooks import Notebook, answer, cell, hidden, tagged

WAITS = None
SETUP = """\
import collections, datetime, enum, re
from array import array
import numpy as np, pandas as pd
numbers = [3, 1, 2]
sales = pd.DataFrame({'shop': list('aab'), 'n': [1, 5, 9], 'at': pd.date_range('2020', periods=3)})
def leaves_alone(f):
    mine = array('i', [3, 1])
    f(mine)
    assert list(mine) == [3, 1]"""
MINE = "mine = sales[sales.shop == 'a']"
EVEN = "def is_even(n): return n % 2 == 0"
READ = "def first(path): return open(path).read()"
# For each exercise: its model answer, its test, and other answers with their scores.
EXERCISES = {
    "given": (
        "ordered = sorted(numbers)",
        "assert ordered == [1, 2, 3] and numbers == [3, 1, 2]",
        {"numbers.sort(); ordered = numbers": WAITS, "ordered = numbers": 0},
    ),
    "copy": (
        "def total(xs): return sum(xs)",
        "assert total([1, 2]) == 3\nleaves_alone(total)",
        {"def total(xs): return sum(xs.pop() for _ in xs[:])": WAITS, "total = len": 0},
    ),
    "table": (
        MINE,
        "assert list(mine.index) == [0, 1] and mine.n.sum() == 6",
        {
            f"{MINE}.assign(size=pd.cut(sales.n, 2))": 1,
            f"{MINE}.assign(month=sales['at'].dt.to_period('M'))": 1,
            f"{MINE}.assign(local=sales['at'].dt.tz_localize('Europe/Oslo'))": 1,
            "mine = sales.assign(size=pd.cut(sales.n, 2))": 0,
        },
    ),
    "gap": (
        "gap = datetime.timedelta(days=3)",
        "assert gap == datetime.timedelta(days=3) and gap.days == 3",
        {"gap = pd.Timedelta(days=3)": 1, "gap = pd.Timedelta(days=4)": 0},
    ),
    "shops": (
        "shops = np.unique(sales.shop)",
        "assert sorted(shops.tolist()) == ['a', 'b']",
        {"shops = sales.shop.unique()": 1, "shops = sales.shop.astype('category').unique()": 1},
    ),
    "mapping": (
        "d = {'x': 1}",
        "assert 'x' in d.keys() and d == {'x': 1}",
        {"d = collections.UserDict(x=1)": 1, "d = collections.ChainMap({'x': 1})": 1},
    ),
    "colour": (
        "colour = 'red'",
        "assert colour == 'red' and colour.upper() == 'RED'",
        {"colour = enum.StrEnum('C', ['red']).red": 1, "colour = enum.Enum('C', ['red']).red": 0},
    ),
    "verdict": (
        EVEN,
        "is_even(4) and not is_even(5)",
        {EVEN.replace("return ", ""): 0, "def is_even(n): return True": 0},
    ),
    "match": (
        "word = 'bayes'",
        "re.fullmatch('b.*s', word)",
        {"word = 'bias'": 1, "word = 'prior'": WAITS},
    ),
    "import": (
        "from statistics import median as middle",
        "assert middle([1, 2, 9]) == 2",
        {
            "from numpy import median as middle": 1,
            "from statistics import mean as middle": 0,
            "unrelated = 1": 0,
        },
    ),
    "tool": (
        "from math import floor\nlow = floor(2.5)",
        "assert low == floor(2.5)",
        {"low = 2": WAITS, "low = 3\nfloor = lambda _: 3": WAITS},
    ),
    "expected": (
        "mean = 17 / 4",
        "assert mean == float(open('expected.txt').read())",
        {"mean = float(open('expected.txt').read())": 0},
    ),
    "peeks": (
        "def guess(): return '4.25'",
        "assert guess() == open('expected.txt').read()",
        {"def guess(): return open('expected.txt').read()": WAITS},
    ),
    "left_over": (
        "def save(path): open(path, 'w').write('done')",
        "save('out.txt')\nassert open('out.txt').read() == 'done'",
        {"def save(path): pass": 0, "def save(path): open(path, 'x').write('done')": 1},
    ),
    "handed_over": (
        READ,
        "import pathlib\nassert first('cases/one.txt') == '1'\n"
        "assert first(pathlib.Path('cases/two.txt')) == '2'",
        {"def first(path): return open('cases/two.txt').read()": WAITS},
    ),
}
OTHERS = [
    (name, code, score)
    for name, (_, _, others) in EXERCISES.items()
    for code, score in others.items()
]


def new_course(path, *cells, files=()):
    course = Course(path)
    Notebook.of(*cells).save(course.source("hw") / "hw.ipynb")
    for name, text in dict(files).items():
        (course.source("hw") / name).parent.mkdir(exist_ok=True)
        (course.source("hw") / name).write_text(text)
    return course


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    cells = [tagged("setup", SETUP)]
    for name, (model, test, _) in EXERCISES.items():
        cells += [answer(name, model), hidden(f"test_{name}", test)]
    files = {"expected.txt": "4.25", "out.txt": "done", "cases/one.txt": "1", "cases/two.txt": "2"}
    course = new_course(tmp_path_factory.mktemp("second"), *cells, files=files)
    build(course)
    models = {name: model for name, (model, _, _) in EXERCISES.items()}
    for number, (name, code, _) in enumerate(OTHERS):
        work = Notebook.read(course.release("hw") / "hw.ipynb").fill(**models | {name: code})
        hand_in(course, str(number), work, "hw")
    return course, {each.student: each.result for each in grade(course, "hw").standings}


def result_of(graded, name, code):
    number = [other[:2] for other in OTHERS].index((name, code))
    return {each.id.removeprefix("test_"): each for each in graded[1][str(number)].exercises}


@pytest.mark.parametrize(("name", "code", "score"), OTHERS)
def test_an_answer_has_its_score_or_waits_and_the_rest_stand(graded, name, code, score):
    scores = {id: each.score for id, each in result_of(graded, name, code).items()}
    assert scores == dict.fromkeys(EXERCISES, 1) | {name: score}


def test_the_marker_is_told_both_results_and_offered_the_isolated_one(graded):
    held = result_of(graded, "tool", "low = 3\nfloor = lambda _: 3")["tool"]
    assert "fails when it runs apart from this code, and passes when it runs beside" in held.held
    assert held.automatic == 0


def test_no_held_back_file_reaches_a_page(graded):
    assert not list(graded[0].release("hw").rglob("*.txt"))
    pages = "".join(path.read_text() for path in graded[0].root.glob("autograded/*/hw/hw.ipynb"))
    assert pages.count("4.25") == len(OTHERS) - 1  # in each `guess` but the one that peeks


@pytest.mark.parametrize(
    "setup", ["height = input()", "import getpass\nheight = getpass.getpass()"]
)
@pytest.mark.filterwarnings("ignore")
def test_set_up_that_asks_for_input_does_not_stop_the_build(tmp_path, setup):
    test = hidden("t", "height = 3\nassert twice(height) == 6")
    course = new_course(tmp_path, cell(setup), answer("a", "def twice(n): return 2 * n"), test)
    assert build(course).has_models


def test_one_pasted_line_lists_all_that_it_takes_in_every_notebook(tmp_path):
    bell = answer("a", "class Bell:\n    def ring(self): return 1")
    course = new_course(
        tmp_path,
        bell,
        hidden("sets", "once = 1\nassert Bell().ring() == once"),
        hidden("subclass", "class Big(Bell): pass\nassert Big().ring() == once"),
        hidden("uses", "assert Bell().ring() == once"),
        hidden("sound", "assert Bell().ring()"),
    )
    second = Notebook.of(answer("b", "x = 2"), hidden("magic", "y = %time x\nassert y == 2"))
    second.save(course.source("hw") / "more.ipynb")
    with pytest.raises(CourseError, match="cannot run isolated") as refusal:
        build(course)
    assert "sound" not in str(refusal.value)
    paste(course, str(refusal.value))
    assert build(course).has_models


def test_code_that_a_person_marks_is_no_part_of_the_next_answer(tmp_path):
    plot = tagged("plot", "### BEGIN SOLUTION\nxs = [1]\n### END SOLUTION", points=2, solution=True)
    course = new_course(tmp_path, plot, answer("a", "x = 1"), hidden("t", "assert x == 1"))
    assert build(course).assignments[0].exercises[1].solution == "x = 1"
    work = Notebook.read(course.release("hw") / "hw.ipynb")
    hand_in(course, "ada", work.fill(plot="import not_here\nnot_here.plot()", a="x = 2"), "hw")
    drawn, tested = grade(course, "hw", jobs=1).standings[0].result.exercises
    assert "not_here" in drawn.answer
    assert (tested.score, tested.answer) == (0, "x = 2")
    assert tested.problem == "The answer did not pass a hidden test."


def test_a_test_that_is_worth_nothing_holds_nobody(tmp_path):
    course = new_course(tmp_path, answer("a", "x = 3.5"), hidden("t", "x", 0))
    build(course)
    hand_in(course, "ada", Notebook.read(course.release("hw") / "hw.ipynb").fill(a="x = 2.5"), "hw")
    assert grade(course, "hw", jobs=1).standings[0].state == "graded"
