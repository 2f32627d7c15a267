"""Dataclasses that are kept as JSON."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, Self

from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

_TEXTS = tuple[str, ...]
_RENAMES: dict[type, dict[str, Any]] = {}
_CONVERTER = Converter(detailed_validation=False)
_CONVERTER.register_structure_hook_factory(
    is_dataclass, lambda kind: make_dict_structure_fn(kind, _CONVERTER, **_RENAMES[kind])
)
_CONVERTER.register_unstructure_hook_factory(
    is_dataclass, lambda kind: make_dict_unstructure_fn(kind, _CONVERTER, **_RENAMES[kind])
)
# cattrs would look at each text in turn, and a result has hundreds.
_CONVERTER.register_structure_hook_func(lambda kind: kind == _TEXTS, lambda texts, _: tuple(texts))
_CONVERTER.register_unstructure_hook_func(lambda kind: kind == _TEXTS, list)


def stored_as[T](*lines: str) -> Callable[[type[T]], type[T]]:
    """Give each field, in order, the name that it has in JSON.

    A field may be renamed freely, but these names belong to the stored format and never change.
    A new field needs a default, so that older records still open.
    """
    names = " ".join(lines).split()

    def declare(kind: type[T]) -> type[T]:
        own = [each.name for each in fields(kind)]  # type: ignore[arg-type]
        pairs = list(zip(own, names, strict=False))
        if len(own) != len(names) or any(name in own and name != field for field, name in pairs):
            raise TypeError(f"stored_as must name each field of {kind.__name__}, in order")
        _RENAMES[kind] = {field: override(rename=name) for field, name in pairs}
        return kind

    return declare


class Stored:
    def to_json(self) -> str:
        return json.dumps(_CONVERTER.unstructure(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return _CONVERTER.structure(json.loads(text), cls)
