"""What makes a test's outcome the same on any machine, however it is started."""

import signal

from hypothesis import HealthCheck, settings

# A background job starts with Ctrl-C ignored, and so would the commands that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
