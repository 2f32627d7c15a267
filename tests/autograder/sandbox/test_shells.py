"""A notebook gives the same with Jupyter's libraries loaded on demand as loaded from the start."""

import pytest

from autograder.execution.session import WorkerSession
from autograder.execution.source_code import libraries_used
from autograder.execution.workspace import Workspace
from autograder.sandbox.outside.launcher import Launcher
from autograder.sandbox.wire.channel import NEEDS_JUPYTER

PLAIN = [
    "import numpy as np, statistics\nnp.median([1, 2]), statistics.mean([1, 2])",
    "2\n",
    "_, In[0], Out, __name__, __IPYTHON__, open",
    "import pickle\nclass A: pass\ntype(pickle.loads(pickle.dumps(A())))",
    "import pandas as pd\npd.DataFrame({'a': [1]}).sum().sum()",
    "input()",
    "exit()",
    "import not_here\nnot_here.x",
]
JUPYTER = [
    "%time x = 1\nassert x",
    "!ls",
    "x = (",
    "display(3)",
    "get_ipython().run_line_magic('pip', 'install a')",
    "import asyncio\nawait asyncio.sleep(0, 4)",
    "try: import matplotlib.pyplot as plt\nexcept BaseException: pass\nplt.plot([1]); plt.show()",
    "import pandas as pd\npd.Series([1]).plot();",
    "import ipywidgets\nipywidgets.IntSlider().value",
    "import concurrent\nconcurrent.futures.Future.__name__",
    f"import os\nos._exit({NEEDS_JUPYTER})",
]


@pytest.fixture(scope="module")
def launchers():
    with Launcher([], [], [], True) as on_demand, Launcher([], [], [], True) as loaded:
        loaded.load_jupyter()
        yield on_demand, loaded


def run(launcher, code):
    def work():
        with WorkerSession(launcher, Workspace(launcher.folder, {}, {}), 60, {}) as session:
            return session.run(code), session.run("'IPython' in __import__('sys').modules").value

    done, has_jupyter = launcher.attempt(work)
    printed = "" if "%time" in code else done.printed
    return (printed, done.pictures, done.error, done.lost), has_jupyter


@pytest.mark.parametrize("code", [*JUPYTER, *PLAIN])
def test_both_shells_agree(launchers, code, monkeypatch):
    monkeypatch.chdir(launchers[0].folder)
    (found, has_jupyter), (expected, _) = (run(launcher, code) for launcher in launchers)
    assert found == expected
    assert has_jupyter == (code in JUPYTER)


def test_workers_start_with_the_modules_that_load_on_first_use(monkeypatch):
    cells = [
        "import numpy as np, math, helper",
        "np.testing.assert_equal(np.median([math.comb(2, 1)]), helper.two)",
    ]
    libraries = libraries_used(cells, own={"helper"})
    assert libraries == ["math", "numpy", "numpy:testing"]  # and no function of the solution's
    with Launcher([], libraries, [], True) as launcher:
        monkeypatch.chdir(launcher.folder)
        (printed, *_), _ = run(launcher, "import sys\n'numpy.testing' in sys.modules")
    assert printed == "True\n"
