"""pandas' tables as plain parts, so that a test compares a real copy of a student's.

pandas is optional, and is loaded only where an assignment uses it.
"""

import importlib
import re
import sys
from typing import Any

import numpy as np

from autograder.sandbox import limits

_NULLABLE = re.compile(r"str|string|boolean|U?Int\d\d?|Float\d\d")


class _NotPlain(ValueError):
    """It holds periods, intervals or some other kind that stays where it was made."""


def is_table(value: Any) -> bool:
    pd = sys.modules.get("pandas")
    return pd is not None and type(value) in (pd.DataFrame, pd.Series)


def to_parts(value: Any) -> tuple[Any, ...] | None:
    pd = sys.modules.get("pandas")
    if pd is None:
        return None
    try:
        if type(value) is pd.DataFrame:
            columns = tuple(_column(column) for _, column in value.items())
            return "frame", columns, _index(value.index), _index(value.columns)
        if type(value) is pd.Series:
            return "series", _column(value), _index(value.index), value.name
        if type(value) is pd.Timestamp:
            return "timestamp", value.isoformat()
        return _index(value) if issubclass(type(value), pd.Index) else None
    except _NotPlain:
        return None


def from_parts(parts: Any) -> Any:
    pd = importlib.import_module("pandas")
    match parts:
        case ("frame", tuple(columns), index, labels):
            rows = from_parts(index)
            series = (pd.Series(c, rows, c.dtype) for c in map(from_parts, columns))
            frame = pd.DataFrame(dict(enumerate(series)), index=rows)
            return frame.set_axis(from_parts(labels), axis=1)
        case ("series", column, index, name):
            values = from_parts(column)
            return pd.Series(values, from_parts(index), values.dtype, name)
        case ("timestamp", str(text)):
            return pd.Timestamp(text)
        case ("range", range() as steps, name) if len(steps) <= limits.MESSAGE:
            return pd.RangeIndex.from_range(steps, name)
        case ("levels", tuple(levels)):
            return pd.MultiIndex.from_arrays(list(map(from_parts, levels)))
        case ("index", column, name, str() | None as frequency):
            values = from_parts(column)
            index = pd.Index(values, dtype=values.dtype, name=name)
            return type(index)(index, freq=frequency) if frequency else index
        case ("array", np.ndarray() as values):
            return values
        case ("categories", np.ndarray() as codes, categories, bool(ordered)):
            return pd.Categorical.from_codes(codes, from_parts(categories), ordered)
        case ("nullable", np.ndarray() as values, str(dtype)) if _NULLABLE.fullmatch(dtype):
            return pd.array(values, dtype)
    raise ValueError("not a table")


def _index(index: Any) -> tuple[Any, ...]:
    if type(index).__name__ == "RangeIndex":
        return "range", range(index.start, index.stop, index.step), index.name
    if type(index).__name__ == "MultiIndex":
        return "levels", tuple(_index(index.get_level_values(n)) for n in range(index.nlevels))
    return "index", _column(index), index.name, getattr(index, "freqstr", None)


def _column(column: Any) -> tuple[Any, ...]:
    if isinstance(column.dtype, np.dtype):
        return "array", column.to_numpy()
    values = column.array
    if column.dtype.name == "category":
        return "categories", values.codes, _index(values.categories), bool(values.ordered)
    if _NULLABLE.fullmatch(column.dtype.name):
        return "nullable", np.where(values.isna(), None, values.astype(object)), column.dtype.name
    raise _NotPlain
