"""The environment variables of judges and workers."""

GRADING_ENVIRONMENT = {
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread would set aside 64 MB of a worker's memory limit
    # A library's pool of threads does not survive the fork that makes a worker.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "VECLIB_MAXIMUM_THREADS": "1",  # Accelerate, on macOS
}

# All that a worker gets of the instructor's: where caches are, and what libraries need to load.
INHERITED = (
    "HOME",
    "MPLCONFIGDIR",
    "XDG_CACHE_HOME",
    "PYTHONPYCACHEPREFIX",
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
)
