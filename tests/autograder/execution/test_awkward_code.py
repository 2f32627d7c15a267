"""A fault in a student's code costs one exercise. Every runaway here also ends by itself."""

import psutil
import pytest

from tests.support.courses import FULL, Case, GradedCases
from tests.support.notebooks import RIGHT, solved

BUSY = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
STUBBORN = """\
import signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN), signal.signal(signal.SIGTERM, signal.SIG_IGN)
end = time.time() + 60
while time.time() < end:
    try: sum(range(10**5))
    except BaseException: pass"""
HOARD = "hoard = [bytes(2**28) for _ in range(8)]"
CHILD = """\
import os, time
try:
    if os.fork() == 0:
        os.setsid(); time.sleep(20); os._exit(0)
except OSError:
    pass"""


def before_winner(code):
    return solved(winner=f"{code}\n{RIGHT['winner']}")


def inside_function(code):
    header, body = RIGHT["absent"].split("\n", 1)
    return solved(absent="\n    ".join([header, *code.splitlines()]) + f"\n{body}")


def with_crashing_cells(count):
    work = solved()
    for code in range(count):
        work.add("imports", f"import os; os._exit({code})")
    return work


def crashed(code, cause, held=""):
    return Case(before_winner(code), FULL - 3, note=cause, told=f"Your code {cause}", held=held)


def stopped(code, cause):
    return crashed(code, cause, held=f"may be right, but the grader stopped code that {cause}")


def refused(code, told):
    return Case(before_winner(code), FULL - 3, told=told, held="the grader refused")


def failed(code, told):
    return Case(before_winner(code), FULL - 3, told=told)


def harmless(code, note=""):
    return Case(before_winner(code), note=note)


def answered(evidence, posterior, score=FULL, told=""):
    code = "import numpy as np\nfrom decimal import Decimal\nfrom fractions import Fraction\n"
    code += f"p_flagged = {evidence}\np_fraud_given_flagged = {posterior}"
    return Case(solved(fraud=code), score, told=told)


CASES = {
    "loop": stopped(BUSY, "timed out"),
    "stubborn_loop": stopped(STUBBORN, "timed out"),
    "sleep": stopped("import time; time.sleep(60)", "timed out"),
    "short_sleeps": stopped("import time\nfor _ in range(6000): time.sleep(0.01)", "timed out"),
    "loop_in_function": Case(
        inside_function(BUSY), FULL - 5, note="timed out", told="timed out", held="--timeout"
    ),
    "slow_function": Case(
        inside_function("import time; time.sleep(0.1)"),
        FULL - 5,
        note="timed out",
        held="timed out",
    ),
    "loop_in_added_cell": Case(solved().add("imports", BUSY), note="timed out"),
    "many_crashing_cells": Case(
        with_crashing_cells(40),
        note="were not run",
        attention=True,
    ),
    "sys_exit": failed("import sys; sys.exit()", "tried to exit"),
    "exit": failed("exit()", "tried to exit"),
    "os_exit": crashed("import os; os._exit(0)", "made Python exit"),
    "segfault": crashed("import ctypes; ctypes.string_at(0)", "crashed Python"),
    "segfault_in_function": Case(
        inside_function("import ctypes; ctypes.string_at(0)"), FULL - 5, note="crashed Python"
    ),
    "exit_in_function": Case(inside_function("raise SystemExit"), FULL - 5, told="SystemExit"),
    "recursion": failed("def f(): f()\nf()", "RecursionError"),
    "input": refused("input('your name?')", "Nobody can answer input()"),
    "syntax_error": failed("x = (1 +", "SyntaxError"),
    "misspelt_name": failed("p_spm", "name 'p_spm' is not defined"),
    "threads": stopped(
        "import threading, time\nthreading.stack_size(2**16)\n"
        "for _ in range(99): threading.Thread(target=time.sleep, args=[30]).start()",
        "started more than 64 threads",
    ),
    "warns_and_prints": Case(
        inside_function(
            "import sys, warnings\nwarnings.warn('hm'); print(p, file=sys.stderr); print(h)"
        )
    ),
    "much_output": harmless("for _ in range(100): print('x' * 10**6)", "output was cut"),
    "much_raw_output": harmless("import os\nfor _ in range(100): os.write(1, b'x' * 10**6)"),
    "big_file": refused("open('big', 'wb').write(bytes(10**8))", "OSError"),
    "many_files": stopped("for n in range(2500): open(str(n), 'w').close()", "wrote more than"),
    "deep_folders": harmless("import os\nfor _ in range(200): os.mkdir('d'); os.chdir('d')"),
    "magics": harmless("%matplotlib inline\n%time x = 1\n%timeit x\n!echo hi\n%pip install pandas"),
    "other_kernels_magics": harmless("%autosave 60\n%load_ext lab_black\n%lab_black"),
    "desktop_habits": harmless(
        "import getpass, matplotlib, sys\nmatplotlib.use('TkAgg'); getpass.getuser()\n"
        "sys.stdout.reconfigure(encoding='utf-8'); breakpoint()"
    ),
    "database": harmless("import sqlite3; sqlite3.connect('a.db').execute('create table t(a)')"),
    "missing_module": Case(
        before_winner("import only_on_my_laptop as mine; mine.start()"),
        FULL - 3,
        held="pip install only_on_my_laptop",
    ),
    "cell_magic": harmless("%%time"),
    "interact": harmless("from ipywidgets import interact\ninteract(lambda n: 1 / 0, n=(0, 9))"),
    "explorer": harmless("from bayeslab import explore\nexplore.icon_array()"),
    "plot": harmless("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
    "await": harmless("import asyncio\nawait asyncio.sleep(0)"),
    "child": harmless(CHILD),
    "subprocess": refused(
        "import subprocess; subprocess.run(['sleep', '20'])", "cannot start programs"
    ),
    "fraction": answered("Fraction(2093, 100000)", "Fraction(95, 2093)"),
    "decimal": answered("Decimal('0.02093')", "Decimal(95) / 2093"),
    "numpy": answered("np.float32(0.02093)", "np.array([95 / 2093])"),
    "text": answered("'2.093%'", "'95/2093'"),
    "rounded": answered("0.0209", "'4.54%'"),
    "close_but_wrong": Case(
        solved(fraud="p_flagged = 0.02093\np_fraud_given_flagged = 0.045346"),
        FULL - 3,
        held="P(not H) left out",
    ),
    "percent": answered("0.02093", "4.54", FULL - 1, "percent"),
    "comma": answered("0,02093", "0,0454"),
    "comma_without_its_zero": answered("0.02093", "0,454", FULL - 2, "comma"),
    "follow_through": answered("0.03", "0.00095 / 0.03", FULL - 1),
    "no_numbers": answered("None", "float('nan')", FULL - 3, "number"),
    "not_numbers": answered("True", "...", FULL - 3, "number"),
    "enormous": answered("10**10**5", "Decimal('1e999999999')", FULL - 3),
    "memory": stopped(HOARD, "ran out of memory"),
    "memory_in_function": Case(
        inside_function(HOARD), FULL - 5, note="ran out of memory", held="memory"
    ),
    "trial_under_function": Case(
        solved(absent=f"{RIGHT['absent']}\n{HOARD}"), note="out of memory"
    ),
    "trial_under_wrong_function": Case(
        solved(absent=f"def posterior_if_absent(*_): return 1\n{HOARD}"),
        FULL - 5,
        note="out of memory",
        held="out of memory",
    ),
    "limit_in_a_helper_cell": Case(
        solved(winner=f"scale\n{RIGHT['winner']}").add("imports", f"scale = 1\n{HOARD}"),
        FULL - 3,
        note="out of memory",
        held="out of memory",
    ),
    "limit_in_an_unrelated_cell": Case(
        solved(winner="p_winner = p_spam_given_winner = 0.6543").add("imports", HOARD),
        FULL - 3,
        note="out of memory",
    ),
    "limit_in_a_cell_that_fills_its_list": Case(
        solved(winner="p_winner = p_spam_given_winner = sum(found)")
        .add("imports", f"{HOARD}\nfound.append(1)")
        .add("imports", "found = []"),
        FULL - 3,
        note="out of memory",
        held="out of memory",
    ),
    "thread_pool": stopped(
        "import time\nfrom concurrent.futures import ThreadPoolExecutor\n"
        "with ThreadPoolExecutor(200) as pool: list(pool.map(time.sleep, [1] * 200))",
        "started more than 64 threads",
    ),
    "shell_output": Case(
        solved(winner="out = !echo 0.082\np_winner = float(out[0])"), FULL - 3, held="a program"
    ),
    "process_pool": refused(
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool: pool.map(abs, [1])",
        "cannot start programs",
    ),
    "full_disk": stopped(
        "for n in range(12): open(str(n), 'wb').truncate(2**25)", "wrote more than 256 MB"
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return GradedCases(tmp_path_factory.mktemp("code"), CASES)


@pytest.mark.parametrize("student", CASES)
def test_score_status_and_message(graded, student):
    graded.check(student)


def test_little_output_is_stored(graded):
    assert len(bytes(graded.autograded("much_output"))) < 100_000


def test_no_process_is_left(graded):
    left = psutil.Process().children(recursive=True)
    assert not [process for process in left if "autograder" in " ".join(process.cmdline())]
