"""The students' library for the course: probability, explorers, practice and self-checks."""

from importlib import import_module
from types import ModuleType

from bayeslab.probability import (
    bayes,
    likelihood_ratio,
    log_odds,
    probability_from_log_odds,
    probability_from_odds,
    to_odds,
    total_probability,
    update,
)

__all__ = [
    "bayes",
    "likelihood_ratio",
    "log_odds",
    "probability_from_log_odds",
    "probability_from_odds",
    "to_odds",
    "total_probability",
    "update",
]


def __getattr__(name: str) -> ModuleType:
    """Import a submodule on first use, so that `import bayeslab` loads no widgets or plots."""
    submodule = f"{__name__}.{name}"
    try:
        return import_module(submodule)
    except ModuleNotFoundError as error:
        if error.name != submodule:
            raise
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}") from None
