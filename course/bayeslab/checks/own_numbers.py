"""A question whose numbers follow from a name or id that the student types."""

import hashlib
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, Self

from bayeslab.checks import verdict
from bayeslab.checks.question import Question

ID_VARIABLE = "my_id"
ID_ADVICE = 'Set my_id to your name or student id, in quotes: my_id = "...".'

_LONGEST_ID = 100
_ATTEMPTS = 200


def read_id(typed: Any) -> str:
    """The id without regard to letter case or spacing; empty if `typed` is not one."""
    if type(typed) is int and 0 <= typed < 10**20:
        return str(typed)
    if type(typed) is not str or len(typed) > _LONGEST_ID:
        return ""
    text = " ".join(unicodedata.normalize("NFKC", typed).casefold().split())
    text = "".join(filter(str.isprintable, text))
    return text if any(map(str.isalnum, text)) else ""


class OwnQuestion:
    """Like `Question`, but each given is a list of values from which one is drawn."""

    def __init__(self, hypothesis: str, evidence: str, /, **choices: Sequence[float]) -> None:
        self.words = (hypothesis, evidence)
        self.choices = {name: tuple(values) for name, values in choices.items()}
        self.quantities: dict[str, str] = {}

    def asks(self, **quantities: str) -> Self:
        self.quantities = quantities
        return self

    def draw(self, own_id: str) -> Question:
        """This student's question. No wrong method gives its answers, even rounded."""
        for attempt in range(_ATTEMPTS):
            # A hash, unlike `random`, gives the same draw in every version of Python.
            seed = f"{self.words[0]}|{own_id}|{attempt}".encode()
            index, givens = int.from_bytes(hashlib.sha256(seed).digest()), {}
            for name, values in self.choices.items():
                index, position = divmod(index, len(values))
                givens[name] = values[position]
            question = Question(*self.words, **givens).asks(**self.quantities)
            for part in question.parts:
                if not part.is_in_library:
                    raise ValueError(f"Own numbers cannot ask for {part.key!r}. Use a Question.")
            if not any(part.is_ambiguous() for part in question.parts):
                return question
        raise ValueError("A wrong method gives the right answer in every draw. Widen the choices.")

    def numbers_for(self, typed: object) -> tuple[float, ...]:
        """This student's givens, in the order in which the question lists them."""
        if not (own_id := read_id(typed)):
            raise verdict.TerseError(ID_ADVICE)
        return tuple(self.draw(own_id).givens.values())

    def check(self, namespace: Mapping[str, object]) -> None:
        """The self-check, given the notebook's `globals()`."""
        if verdict.is_grading():
            return
        if own_id := read_id(namespace.get(ID_VARIABLE)):
            self.draw(own_id).check(namespace)
        else:
            verdict.give({ID_VARIABLE: ID_ADVICE}, "your id", "your answers, which depend on it")
