"""What makes a test's outcome the same on any machine, however it is started, and quick."""

import gc
import os
import signal
from pathlib import Path

from hypothesis import HealthCheck, settings

# A background job starts with Ctrl-C ignored, and so would the commands that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ["PYTHONPATH"] = str(Path(__file__).parent / "support/startup")
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin, in each process that has NumPy

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or every full collection would search the thousands of tests


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no core ends alone on one."""
    slow = ("tests/browser/test_site", "tests/docs", "tests/browser", "tests/autograder/workflows")
    items.sort(key=lambda item: [item.nodeid.startswith(start) for start in slow], reverse=True)
