"""What a student waits for in their own kernel, other than an explorer."""

from contextlib import redirect_stdout
from io import StringIO
from random import Random
from statistics import median

from bayeslab.practice import kinds
from bayeslab.practice.problem import draw
from bayeslab.practice.widget import Practice
from benchmarks.timing import seconds, table
from tests.support import problem_sets


def self_checks():
    for key, exercise in problem_sets.EXERCISES.items():
        namespace = problem_sets.run(key, problem_sets.model(key))
        with redirect_stdout(StringIO()):
            yield seconds(exec, exercise.test.partition("### BEGIN")[0], namespace)


def practice_problems():
    chance = Random(2027)
    mix = [
        *kinds.TREES,
        *kinds.POSTERIORS,
        *kinds.ODDS,
        *kinds.ALERTS,
        *kinds.COMBINING,
        *kinds.LAB,
    ]
    widget = Practice(draw(kind, chance) for kind in mix * 11)
    return [seconds(widget.next_problem) for _ in mix * 10]


def main():
    waits = {"a self-check": list(self_checks()), "a new practice problem": practice_problems()}
    table(
        ["In the student's kernel", "Median", "Slowest"],
        *(
            [name, f"{1000 * median(t):.1f} ms", f"{1000 * max(t):.1f} ms"]
            for name, t in waits.items()
        ),
    )


if __name__ == "__main__":
    main()
