"""What `build` tells an instructor about a question's figures.

In its run of the model solution, a step that is right carries any caution as its message.
"""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from bayeslab.diagnosis import Part
from bayeslab.hints import Method

_MOST_SHARE_OF_DRAWS = 0.02

Rights = Sequence[tuple[Part, float]]  # a question's parts, each with its right value


def is_building() -> bool:
    return "BAYESLAB_BUILD_CHECK" in os.environ  # a judge sets it


def on_figures(draws: Sequence[Rights]) -> dict[str, str]:
    """A caution for each variable that a wrong method is close to. Fixed figures are one draw."""
    _refuse_collisions(draws)
    close: dict[str, Counter[Method]] = {}
    for part, right in (pair for draw in draws for pair in draw):
        close.setdefault(part.name, Counter()).update(part.close_methods(right))
    cautions = {}
    for name, counts in close.items():
        if often := [m for m, count in counts.items() if count > _MOST_SHARE_OF_DRAWS * len(draws)]:
            when = f" in up to {max(counts.values())} of {len(draws)} draws" if draws[1:] else ""
            cautions[name] = f"{_listed(often)} gives {name} to within 1% or two figures{when}."
    return cautions


def on_example(name: str, alike: Iterable[Method]) -> str:
    """A caution, if these wrong methods pass a function's self-check."""
    listed = _listed(alike)
    return listed and f"The self-check's example cannot tell a right {name} from {listed}."


def _refuse_collisions(draws: Sequence[Rights]) -> None:
    """A self-check that lacks the right value would take it for the wrong method's."""
    found = []
    for draw in draws:
        secret = [(part, right) for part, right in draw if part.public_value is None]
        pairs = [(method, part) for part, right in secret for method in part.collisions(right)]
        found += [f"“{m.name}” cannot be told from the right {p.name}" for m, p in pairs[:1]]
    if found and not draws[1:]:
        raise ValueError(f"With these givens {found[0]}. Change one of the numbers.")
    if len(found) > _MOST_SHARE_OF_DRAWS * len(draws):
        raise ValueError(
            f"In {len(found)} of {len(draws)} draws a wrong method gives the right value. "
            f"Most often, {Counter(found).most_common(1)[0][0]}. Change the lists of values."
        )


def _listed(methods: Iterable[Method]) -> str:
    return " or ".join(f"“{method.name}”" for method in dict.fromkeys(methods))
