"""What `inspect` asks of a function, as plain data in the worker and rebuilt in the judge."""

import inspect
import linecache
from types import CodeType, SimpleNamespace
from typing import Any

_CODE_FACTS = ("co_name", "co_flags", "co_argcount", "co_kwonlyargcount", "co_varnames", "co_names")
_FILE = "<answer>"  # never a name of the worker's choosing, since `inspect` would open it
_KINDS: Any = type(inspect.Parameter.KEYWORD_ONLY)


def describe_signature(function: Any) -> list[Any]:
    signature = inspect.signature(function)
    parameters = [
        (each.name, int(each.kind), _given(default=each.default, annotation=each.annotation))
        for each in signature.parameters.values()
    ]
    return [parameters, _given(return_annotation=signature.return_annotation)]


def rebuild_signature(description: Any) -> inspect.Signature:
    parameters, result = description
    rebuilt = [inspect.Parameter(name, _KINDS(kind), **more) for name, kind, more in parameters]
    return inspect.Signature(rebuilt, **result)


def describe_code(function: Any) -> list[Any]:
    facts = [getattr(function.__code__, fact) for fact in _CODE_FACTS]
    try:
        return [facts, inspect.getsource(function)]
    except OSError:
        return [facts, ""]


def rebuild_code(description: Any) -> Any:
    """Passes for a code object, but cannot be run."""
    facts, source = description
    remember_source(_FILE, source)
    return _Code(**dict(zip(_CODE_FACTS, facts, strict=True)), co_filename=_FILE, co_firstlineno=1)


def remember_source(filename: str, source: str) -> None:
    linecache.cache[filename] = (0, None, str.splitlines(source, keepends=True), filename)


class _Code(SimpleNamespace):
    __class__: Any = CodeType


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not inspect.Parameter.empty}
