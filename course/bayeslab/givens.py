"""The figures that a question states, and the givens that are worked out from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bayeslab.formulas import parameters


class Figure(NamedTuple):
    """A number in a prompt. One that no step uses is a spare figure."""

    value: Any  # in an `OwnQuestion`, the values to draw from
    words: str  # completes "18% is ..."


@dataclass(frozen=True)
class Givens:
    stated: Mapping[str, Any]
    derived: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # each from those above
    words: Mapping[str, str] = field(default_factory=dict)  # for each that can be misread

    def values(self, misread: Mapping[str, float] | None = None) -> dict[str, Any]:
        """Every given, or what each comes to if some are `misread`."""
        found = {**self.stated, **(misread or {})}
        for name, formula in self.derived.items():
            if name not in found:
                found[name] = formula(*(found[source] for source in parameters(formula)))
        return found

    def figures(self) -> dict[str, float]:
        """The numbers that can be misread."""
        numbers = ((name, x) for name, x in self.values().items() if isinstance(x, int | float))
        return {name: number for name, number in numbers if name in self.words}

    @classmethod
    def declared(cls, givens: Mapping[str, Any]) -> "Givens":
        """From a mapping to plain values, to `Figure`s, and to formulas that name other givens."""
        stated, derived, words = {}, {}, {}
        for name, given in givens.items():
            if isinstance(given, Figure):
                given, words[name] = given
            if callable(given):
                derived[name] = given
            else:
                stated[name] = tuple(given) if isinstance(given, list) else given
        known = set(stated)
        for name, formula in derived.items():
            if missing := [source for source in parameters(formula) if source not in known]:
                raise ValueError(f"{name} needs a given called {missing[0]!r}. Add it before.")
            known.add(name)
        return cls(stated, derived, words)
