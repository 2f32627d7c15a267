"""Run by each Python that a test starts. Jupyter and nbgrader then start in half the time."""

import atexit
import gc
import sys

# jsonschema spends a second building this optional parser of IRIs.
sys.modules.setdefault("rfc3987_syntax", None)
gc.set_threshold(20_000)
atexit.register(gc.freeze)
