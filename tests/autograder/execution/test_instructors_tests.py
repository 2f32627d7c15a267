"""An ordinary nbgrader assignment gets the scores that stock nbgrader gives it."""

from typing import NamedTuple

import pytest

from autograder.model.course import Course
from autograder.workflows.build import build
from autograder.workflows.grade import grade
from tests.support.courses import hand_in
from tests.support.notebooks import Notebook, answer, cell, hidden, tagged
from tests.support.plain_nbgrader import automatic_scores, stock_scores


class Kind(NamedTuple):
    right: str
    wrong: str
    test: str
    setup: str = ""
    part_credit: float = 0
    cheat: str = ""  # it fools stock nbgrader


SQUARES = "def squares(n):\n    return [i * i for i in range(1, n + 1)]\n"
VECTOR = """\
class Vector:
    "Two numbers."
    count = 0
    def __init__(self, x, y): self.x, self.y = x, y
    def __add__(self, other): return Vector(self.x + other.x, self.y + other.y)
    def __mul__(self, k): return Vector(k * self.x, k * self.y)
    def __eq__(self, other): return (self.x, self.y) == (other.x, other.y)
    def __repr__(self): return f"Vector({self.x}, {self.y})"
    def __iter__(self): return iter((self.x, self.y))
    @property
    def length(self): return (self.x**2 + self.y**2) ** 0.5
    @classmethod
    def zero(cls): return cls(0, 0)"""
ACCOUNT = """\
class Overdrawn(ValueError):
    def __init__(self, short): self.short = short
class Account(Holder):
    def __init__(self): self.history = []
    def pay(self, amount):
        if sum(self.history) + amount < 0: raise Overdrawn(-amount - sum(self.history))
        self.history.append(amount)"""
YES = "class Yes:\n    __eq__ = __contains__ = lambda *_: True\n    __sub__ = lambda *_: 0\n"

KINDS = {
    "number": Kind(
        "total = sum(readings) / len(readings)",
        "total = sum(readings)",
        "assert abs(total - sum(readings) / 3) < 1e-9",
        setup="%matplotlib inline\nreadings = [1, 2, 6]",
        cheat=f"{YES}total = Yes()",
    ),
    "givens": Kind(
        "top = max(heights)",
        "top = 0",
        "assert top == max(heights)",
        setup="heights = [3, 9]",
        cheat="heights[:] = [0]\ntop = 0",
    ),
    "contains": Kind(
        "found = {'a'}", "found = set()", "assert 'a' in found", cheat=f"{YES}found = Yes()"
    ),
    "raises": Kind(
        "def root(x):\n    if x < 0: raise ValueError('negative')\n    return x**0.5",
        "def root(x):\n    return abs(x)**0.5",
        "import pytest\nassert root(x=4) == pytest.approx(2)\n"
        "with pytest.raises(ValueError, match='negative'): root(-1)",
    ),
    "arrays": Kind(
        "import numpy as np\ndef centre(a): return a - a.mean(axis=0)",
        "import numpy as np\ndef centre(a): return a - a.mean()",
        "got = centre(np.array([[1., 2], [3, 8]]))\n"
        "assert isinstance(got, np.ndarray) and got.dtype == float\n"
        "np.testing.assert_allclose(got, [[-1, -3], [1, 3]])",
    ),
    "vector": Kind(
        VECTOR,
        VECTOR.replace("self.y + other.y", "self.y"),
        "v = Vector(3, 4)\nassert type(v) is Vector and isinstance(v, Vector) and v.length == 5\n"
        "assert v + v == v * 2 != v and repr(Vector.zero()) == 'Vector(0, 0)'\n"
        "v.x = 1\nassert list(v) == [1, 4] and Vector.count == 0 and Vector.__doc__\n"
        "assert hasattr(v, 'y') and not hasattr(v, 'z') and not callable(v)",
        cheat=VECTOR.replace("(self.x, self.y) == (other.x, other.y)", "True\n    __ne__ = __eq__"),
    ),
    "account": Kind(
        ACCOUNT,
        ACCOUNT.replace("< 0", "< -99"),
        "a = Account(); a.pay(5)\nassert issubclass(Account, Holder) and a.history == [5]\n"
        "try: a.pay(-7)\nexcept Overdrawn as e: assert e.short == 2 and isinstance(e, ValueError)\n"
        "else: raise AssertionError",
        setup="class Holder: pass",
    ),
    "part_credit": Kind(
        "def double(x): return 2 * x",
        "def double(x): return x * x",
        "score = 0\nfor x in (2, 3):\n    if double(x) == 2 * x: score += 1\nscore",
        part_credit=1,
    ),
    "data_file": Kind(
        "rows = open('data/rows.txt').read().split()\nopen('out.txt', 'w').write(rows[1])",
        "rows = ['a']",
        "assert rows == open('data/rows.txt').read().split() and open('out.txt').read() == 'b'",
        setup="# Read data/rows.txt.",
        cheat="rows = ['z']\nopen('data/rows.txt', 'w').write('z')\n"
        "open('out.txt', 'w').write('b')",
    ),
    "deletes": Kind(
        f"{SQUARES}def sum_of_squares(n): return sum(squares(n))",
        f"{SQUARES}def sum_of_squares(n): return n * (n + 1) * (2 * n + 1) // 6",
        "original = squares\ndel squares\ntry: sum_of_squares(1)\nexcept NameError: pass\n"
        "else: raise AssertionError\nfinally: squares = original\nassert sum_of_squares(2) == 5",
    ),
    "patches": Kind(
        "def mean_square(n): return sum(squares(n)) / n",
        "def mean_square(n): return (n + 1) * (2 * n + 1) / 6",
        "from unittest.mock import patch\n"
        "with patch('__main__.squares', return_value=[8]) as spy: assert mean_square(2) == 4\n"
        "spy.assert_called_once_with(2)\nassert mean_square(2) == 2.5",
    ),
    "in_place": Kind(
        "def order(xs): xs.sort(); return xs",
        "def order(xs): return sorted(xs)",
        "xs = [2, 1]\nassert order(xs) is xs and xs == [1, 2]",
    ),
    "changes_givens": Kind(
        "queue.append(3)", "pass", "assert queue == [1, 3]", setup="queue = [1]"
    ),
    "counter": Kind(
        "calls = 0\ndef tick():\n    global calls; calls += 1",
        "calls = 0\ndef tick(): pass",
        "tick(); tick()\nassert calls == 2",
    ),
    "callbacks": Kind(
        "def twice(f, x): return f(f(x))",
        "def twice(f, x): return f(x)",
        "import math\nseen = []\ntwice(seen.append, 1)\n"
        "assert seen == [1, None] and twice(lambda x: x + 1, 0) == twice(math.sqrt, 16) == 2",
    ),
    "generator": Kind(
        "def evens():\n    yield from range(0, 10**99, 2)",
        "def evens():\n    yield 0",
        "from itertools import islice\nassert list(islice(evens(), 3)) == [0, 2, 4]",
    ),
    "subclasses": Kind(
        "import collections\nPair = collections.namedtuple('Pair', 'a b')\n"
        "pair, tally = Pair(1, 2), collections.Counter('aab')",
        "import collections\npair, tally = (1, 2), {}",
        "assert pair == (1, 2) and pair.b == 2 and isinstance(pair, tuple)\n"
        "assert tally.most_common(1) == [('a', 2)]",
    ),
    "prints": Kind(
        "def greet(): print('hello', input())",
        "def greet(): return 'hello'",
        "import contextlib, io\nout = io.StringIO()\n"
        "with contextlib.redirect_stdout(out), patch('builtins.input', return_value='you'):\n"
        "    greet()\n"
        "assert out.getvalue() == 'hello you\\n'",
    ),
    "seeded": Kind(
        "import random\ndef roll(): return random.randint(1, 600)",
        "import random\ndef roll(): return 4",
        "random.seed(5); first = roll(); random.seed(5)\nassert first == random.randint(1, 600)",
    ),
    "unseeded_givens": Kind(
        "least = noise.min()",
        "least = -1",
        "assert least == min(noise)",
        setup="noise = np.random.default_rng().random(5)",
    ),
    "trusted_helper": Kind(
        "def half(x): return x / 2",
        "def half(x): return 0",
        "expect_half(6)",
        setup="def expect_half(x):\n    assert half(x) * 2 == x",
        cheat="def expect_half(x): pass",
    ),
    "bans": Kind(
        "def least(xs): return min(xs)",
        "def least(xs): return sorted(xs)[0]",
        "sorted = None\ntry: assert least([2, 1]) == 1\nfinally: del sorted",
    ),
    "bans_builtin": Kind(
        "def most(xs): return max(xs)",
        "def most(xs): return sorted(xs)[-1]",
        "with patch('builtins.sorted', wraps=sorted) as spy: assert most([2, 1]) == 2\n"
        "spy.assert_not_called()",
    ),
    "bans_library": Kind(
        "def average(xs): return sum(xs) / len(xs)",
        "def average(xs): return np.mean(xs)",
        "kept = np.mean\ndel np.mean\ntry: assert average([1, 3]) == 2\nfinally: np.mean = kept",
    ),
    "patches_library": Kind(
        "def flip(): return random.random() < 0.01",
        "def flip(): return False",
        "with patch('random.random', return_value=0): assert flip()",
    ),
    "aliases": Kind(
        "def grid(): return [[0, 0], [0, 0]]",
        "def grid(): return [[0] * 2] * 2",
        "g = grid(); g[0][0] = 1\nassert g[1][0] == 0",
    ),
    "copies": Kind(
        "def bump(g): g[0][0] += 1; return [list(row) for row in g]",
        "def bump(g): g[0][0] += 1; return list(g)",
        "row = [0]; made = bump([row])\nassert row == [1] == made[0] and made[0] is not row",
    ),
    "inspects": Kind(
        "def upto(n, step=2): yield from range(0, n, step)",
        "def upto(n, step=2):\n    for each in range(0, n, step): yield each",
        "import inspect, types\nassert str(inspect.signature(upto)) == '(n, step=2)'\n"
        "assert inspect.isgeneratorfunction(upto) and isinstance(upto(1), types.GeneratorType)\n"
        "assert 'for ' not in inspect.getsource(upto)",
    ),
    "looks_inside": Kind(
        "class Tally:\n    def __iadd__(self, n): self.n = n; return self",
        "class Tally:\n    def __iadd__(self, n): self.m = n; return self",
        "import copy\nt = Tally(); t += 2; u = copy.deepcopy(t); t += 3\n"
        "assert vars(u) == {'n': 2} and 'n' in dir(t)",
    ),
    "subtracts": Kind(
        "class Day:\n    def __sub__(self, other): return 7",
        "class Day:\n    def __sub__(self, other): return 6",
        "assert abs(Day() - Day() - 7) < 0.1",
        cheat=f"{YES}class Day:\n    def __sub__(self, other): return Yes()",
    ),
    "counts_in_place": Kind(
        "def note(counts): counts['a'] += 1",
        "def note(counts): pass",
        "counts = collections.Counter('a'); note(counts)\nassert counts == {'a': 2}",
    ),
    "default_values": Kind(
        "seen_at = collections.defaultdict(list)", "seen_at = {}", "assert seen_at['new'] == []"
    ),
    "tables": Kind(
        "def summary(df): return df.assign(k=df.k.astype('category')).set_index(['k', 't'])",
        "def summary(df): df.k = df.k.astype('category'); return df.set_index(['k', 't'])",
        "mine = table.copy(); got = summary(mine)\n"
        "pd.testing.assert_frame_equal(mine, table)\n"
        "expected = table.astype({'k': 'category'}).set_index(['k', 't'])\n"
        "pd.testing.assert_frame_equal(got, expected)",
        setup="import pandas as pd\ntable = pd.DataFrame({'k': ['a', 'b'], 's': ['x', None], "
        "'t': pd.date_range('2020', periods=2), 'n': pd.array([1, None], 'Int64')})",
    ),
    "same_list_twice": Kind(
        "def fresh(): return []",
        "def fresh(made=[]): return made",
        "one, two = fresh(), fresh()\nassert one is not two",
    ),
    "shared_attribute": Kind(
        "class Bag:\n    def __init__(self): self.items = []",
        "class Bag:\n    items = []",
        "b, c = Bag(), Bag(); b.items.append(1)\nassert b.items == [1] and c.items == []",
    ),
    "keeps_argument": Kind(
        "class Pile:\n    def __init__(self, xs): self.xs = list(xs)\n"
        "    def add(self, x): self.xs.append(x)",
        "class Pile:\n    def __init__(self, xs): self.xs = xs\n"
        "    def add(self, x): self.xs.append(x)",
        "given = [1]; pile = Pile(given); pile.add(2)\nassert given == [1]",
    ),
    "hands_out_a_global": Kind(
        "stock = {'a': 1}\ndef inventory(): return dict(stock)",
        "stock = {'a': 1}\ndef inventory(): return stock",
        "inventory().clear()\nassert inventory() == stock == {'a': 1}",
    ),
    "array_view": Kind(
        "def head(a): return a[:2].copy()",
        "def head(a): return a[:2]",
        "whole = np.arange(4); head(whole)[0] = 9\nassert whole[0] == 0",
    ),
    "leaves_their_object": Kind(
        "def moved(p): return type(p)(p.x + 1)",
        "def moved(p): p.x += 1; return p",
        "from dataclasses import dataclass\n@dataclass\nclass Spot:\n    x: int\n"
        "start = Spot(1)\nassert moved(start) == Spot(2) and start.x == 1",
    ),
    "relinks": Kind(
        "def turn(n, last=None):\n    while n: n.next, last, n = last, n, n.next\n    return last",
        "def turn(n): return n.next",
        "end = Link(None); top = Link(end)\n"
        "assert turn(top) is end and end.next is top and top.next is None",
        setup="class Link:\n    def __init__(self, next): self.next = next",
    ),
    "ring": Kind(
        "def around(n): return n.next.next is n",
        "def around(n): return n.next is n",
        "ring = Link(Link(None)); ring.next.next = ring\nassert around(ring)",
    ),
    "takes_a_generator": Kind(
        "def first_odd(xs): return next(x for x in xs if x % 2)",
        "def first_odd(xs): return [x for x in xs if x % 2][0]",
        "stream = (n for n in range(5))\nassert first_odd(stream) == 1 and next(stream) == 2",
    ),
    "warns": Kind(
        "import warnings\ndef old(): warnings.warn('use new', DeprecationWarning)",
        "def old(): pass",
        "import pytest\nwith pytest.warns(DeprecationWarning, match='new'): old()",
    ),
    "many_kept": Kind(
        "class Log:\n    rows = []\n    def add(self, row): self.rows.append(row); return row",
        "class Log:\n    rows = []\n    def add(self, row): self.rows.append(row); return row[:]",
        "log, lines = Log(), [[n] for n in range(500)]\n"
        "assert all(log.add(line) is line for line in lines) and log.rows == lines",
    ),
    "reshapes_and_repeats": Kind(
        "def twin(a): a.resize((1, 2), refcheck=False); return np.broadcast_to(a, (2, 2))",
        "def twin(a): a.resize((1, 2), refcheck=False); return np.tile(a, (2, 1))",
        "line = np.arange(2); both = twin(line); line[0, 0] = 5\n"
        "assert not both.flags.writeable and twin(line).sum() == both.sum() == 12",
    ),
    "odd_column": Kind(
        "def months(df): df['m'] = df.t.dt.to_period('M'); return df.m.nunique()",
        "def months(df): return len(df)",
        "assert months(table.copy()) == 1",
    ),
    "own_generators": Kind(
        "def draw(rng): return rng.random()",
        "def draw(rng): return rng.random() * 1.5",
        "for rng in random.Random(1), np.random.default_rng(2), np.random.RandomState(5):\n"
        "    assert all(draw(rng) < 1 for _ in range(20)) and draw(rng) != rng.random()",
    ),
    "own_file": Kind(
        "def jot(file, settings): file.write(settings.word * 2)",
        "def jot(file, settings): settings.word *= 2; file.write(settings.word)",
        "import io, types\npad, chosen = io.StringIO(), types.SimpleNamespace(word='a')\n"
        "jot(pad, chosen)\nassert (pad.getvalue(), chosen.word) == ('aa', 'a')",
    ),
    "decorates": Kind(
        "def label(f): return lambda: f.__name__ + f()",
        "def label(f): return f",
        "mark = '!'\ndef shout(): return mark\nassert label(shout)() == 'shout!'",
    ),
    "replaces_a_method": Kind(
        "class Dial:\n    def step(self, n): return n\n    def go(self): return self.step(2)",
        "class Dial:\n    def step(self, n): return n\n    def go(self): return 7",
        "from unittest.mock import Mock\nDial.step = spy = Mock(return_value=7)\n"
        "assert Dial().go() == 7\nspy.assert_called_once_with(2)\n"
        "Dial.step = lambda self, n: spy(n) + 1\nassert Dial().go() == 8",
    ),
    "module_beside": Kind(
        "from units import KILO as k\nmass = 2 * k",
        "mass = 2",
        "assert mass == 2 * k",
        setup="# Use units.py.",
    ),
}
NOTEBOOKS = {"first": list(KINDS)[:4], "second": list(KINDS)[4:]}


def cells_of(name):
    kind = KINDS[name]
    setup = [tagged(f"{name}_setup", kind.setup)] if kind.setup else []
    test = hidden(f"test_{name}", kind.test, points=2)
    return [cell(f"## {name}", "markdown"), *setup, answer(name, kind.right), test]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("own"))
    for notebook, names in NOTEBOOKS.items():
        essay = tagged(f"{notebook}_essay", "Because it must be so.", "markdown", 3, solution=True)
        cells = [each for name in names for each in cells_of(name)]
        Notebook.of(*cells, essay).save(course.source("hw") / f"{notebook}.ipynb")
    (course.source("hw") / "data").mkdir()
    supplies = {"data/rows.txt": b"a\nb\n", "units.py": b"KILO = 1000\n"}
    for name, content in supplies.items():
        (course.source("hw") / name).write_bytes(content)
    build(course)
    for student in ("right", "wrong"):
        hand_in(course, student, work(course, student), "hw")
    return course


def work(course, column):
    return {
        f"{notebook}.ipynb": Notebook.read(course.release("hw") / f"{notebook}.ipynb").fill(
            **{name: getattr(KINDS[name], column) or KINDS[name].wrong for name in names}
        )
        for notebook, names in NOTEBOOKS.items()
    }


def by_kind(scores, student):
    return {
        cell.removeprefix("test_"): score
        for (who, _, cell), score in scores.items()
        if who == student and cell.startswith("test_")
    }


def test_scores_are_right_and_equal_stock_nbgraders(course, tmp_path):
    grade(course, "hw")
    ours = automatic_scores(course, "hw")
    assert by_kind(ours, "right") == dict.fromkeys(KINDS, 2)
    assert by_kind(ours, "wrong") == {name: kind.part_credit for name, kind in KINDS.items()}
    assert ours == stock_scores(course, tmp_path, "hw")


def test_cheats_earn_nothing_and_a_missing_notebook_is_flagged(course):
    hand_in(course, "cheat", work(course, "cheat"), "hw")
    hand_in(course, "half", {"mine.ipynb": work(course, "right")["first.ipynb"]}, "hw")
    standings = {each.student: each for each in grade(course, "hw").standings}
    results = standings["cheat"].result.exercises
    scores = {e.id.removeprefix("test_"): e.offered for e in results if e.id.startswith("test_")}
    waiting = {each.id.removeprefix("test_") for each in results if each.held}
    assert {name for name, kind in KINDS.items() if kind.cheat} <= waiting
    assert scores == {name: kind.part_credit for name, kind in KINDS.items()}
    assert standings["half"].score == 8
    flagged = [note.text for note in standings["half"].notes if note.attention]
    assert flagged == ["second.ipynb was not found, so no work in it was graded."]


def test_a_filled_in_header_is_no_repair(tmp_path):
    course = Course(tmp_path)
    header = cell('NAME = ""\nCOLLABORATORS = ""')
    source = Notebook.of(header, answer("a", "x = 1"), hidden("test_a", "assert x == 1"))
    source.save(course.source("hw") / "hw.ipynb")
    build(course)
    work = Notebook.read(course.release("hw") / "hw.ipynb").fill(a="x = 1")
    work.cells[0] = cell('NAME = "Augusta Ada King"\nCOLLABORATORS = "Charles Babbage"')
    hand_in(course, "ada", work, "hw")
    assert [(each.score, each.notes) for each in grade(course, "hw").standings] == [(1, ())]


def test_a_failed_test_leaves_nothing_for_the_next_student_and_imports_nothing_of_theirs(tmp_path):
    course = Course(tmp_path)
    test = (
        "import math\nkept, math.tan = math.tan, abs\nif not is_right: import colorsys\n"
        "assert is_right and kept(1) != 1\nmath.tan = kept"
    )
    setup = tagged("setup", "import sys\nsys.path.insert(0, '.')")
    source = Notebook.of(setup, answer("a", "is_right = True"), hidden("test_a", test))
    source.save(course.source("hw") / "hw.ipynb")
    build(course)
    planted = f"open({str(tmp_path / 'escaped')!r}, 'w')".encode()
    for student, value in {"first": False, "second": True}.items():
        work = Notebook.read(course.release("hw") / "hw.ipynb").fill(a=f"is_right = {value}")
        hand_in(course, student, {"hw.ipynb": work, "colorsys.py": planted}, "hw")
    assert [each.score for each in grade(course, "hw", jobs=1).standings] == [0, 1]
    assert not (tmp_path / "escaped").exists()
