"""Prints every table of docs/performance.md. Run it on a quiet machine."""

from benchmarks import (
    authoring,
    commands,
    explorers,
    gradescope,
    grading,
    kernel,
    marking,
    ordinary,
    site,
)

for benchmark in (
    grading,
    ordinary,
    gradescope,
    explorers,
    site,
    authoring,
    commands,
    marking,
    kernel,
):
    benchmark.main()
