"""Run by each Python that a test starts. Jupyter and nbgrader then start in half the time."""

import atexit
import gc
import sys

# Optional, and slow to load: jsonschema's parser of IRIs, and the kernel's debugger.
for unused in "rfc3987_syntax", "debugpy":
    sys.modules.setdefault(unused, None)
gc.set_threshold(20_000)
atexit.register(gc.freeze)
