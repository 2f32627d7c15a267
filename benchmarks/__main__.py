"""Prints every table of docs/performance.md. Run it on a quiet machine."""

from benchmarks import authoring, commands, explorers, gradescope, grading, kernel, marking, site

for benchmark in (grading, gradescope, explorers, site, authoring, commands, marking, kernel):
    benchmark.main()
