"""Dataclasses that are kept as JSON."""

import json
from dataclasses import is_dataclass
from functools import cache
from typing import Any, Self, get_args, get_origin, get_type_hints

_field_types = cache(get_type_hints)


class Stored:
    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored: Self = _rebuild(cls, json.loads(text))
        return stored


def _rebuild(kind: Any, value: Any) -> Any:
    if isinstance(value, list) and get_origin(kind) is tuple:
        return tuple(_rebuild(get_args(kind)[0], item) for item in value)
    if isinstance(value, dict) and isinstance(kind, type) and is_dataclass(kind):
        types = _field_types(kind)
        return kind(**{name: _rebuild(types[name], item) for name, item in value.items()})
    return value
