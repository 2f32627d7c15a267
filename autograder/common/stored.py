"""Dataclasses that are kept as JSON."""

import json
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from typing import Any, Self, get_args, get_origin, get_type_hints


class Stored:
    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> Self:
        kind: Any = cls
        build: Any = _builder(kind)
        stored: Self = build(json.loads(text))
        return stored


@cache
def _builder(kind: Any) -> Callable[[Any], Any] | None:
    """What turns JSON back into this type, if it needs turning."""
    if get_origin(kind) is tuple:
        item = _builder(get_args(kind)[0])
        return (lambda items: tuple(map(item, items))) if item else tuple
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return None
    nested = {
        name: build for name, each in get_type_hints(kind).items() if (build := _builder(each))
    }

    def build_dataclass(fields: dict[str, Any]) -> Any:
        for name in nested.keys() & fields.keys():
            fields[name] = nested[name](fields[name])
        return kind(**fields)

    return build_dataclass
