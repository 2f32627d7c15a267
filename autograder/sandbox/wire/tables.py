"""pandas' tables as plain parts, so that a test compares a real copy of a student's.

pandas is optional, and is loaded only where an assignment uses it.
"""

import datetime
import importlib
import re
import sys
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from autograder.sandbox import limits

_NULLABLE = re.compile(r"str|string|boolean|U?Int\d\d?|Float\d\d")
_MISSING = ("NA", "NaT")


def is_table(value: Any) -> bool:
    pd = sys.modules.get("pandas")
    return pd is not None and type(value) in (pd.DataFrame, pd.Series)


def to_parts(value: Any) -> tuple[Any, ...] | None:
    pd = sys.modules.get("pandas")
    if pd is None:
        return None
    kind = type(value)
    if kind is pd.DataFrame:
        columns = tuple(_column(column.array) for _, column in value.items())
        return "frame", columns, _index(value.index), _index(value.columns)
    if kind is pd.Series:
        return "series", _column(value.array), _index(value.index), value.name
    if kind in (pd.Timestamp, pd.Timedelta, pd.Period):
        return "single", _column(pd.array([value]))
    if kind is pd.Interval:
        return "interval", value.left, value.right, value.closed
    if kind in (type(pd.NA), type(pd.NaT)):
        return "missing", "NA" if value is pd.NA else "NaT"
    if issubclass(kind, pd.api.extensions.ExtensionArray):
        return "values", _column(value)
    return _index(value) if issubclass(kind, pd.Index) else None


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
        case ("single", column):
            return pd.array(from_parts(column))[0]
        case ("values", column):
            values = from_parts(column)
            return pd.array(values, values.dtype)
        case ("interval", left, right, str(closed)):
            return pd.Interval(left, right, closed)
        case ("missing", str(name)) if name in _MISSING:
            return getattr(pd, name)
        case ("range", range() as steps, name) if len(steps) <= limits.MESSAGE:
            return pd.RangeIndex.from_range(steps, name)
        case ("levels", tuple(levels)):
            return pd.MultiIndex.from_arrays(list(map(from_parts, levels)))
        case ("index", column, name, str() | None as frequency):
            values = from_parts(column)
            index = pd.Index(values, dtype=values.dtype, name=name)
            return type(index)(index, freq=frequency, name=name) if frequency else index
        case ("array", np.ndarray() as values):
            return values
        case ("categories", np.ndarray() as codes, categories, bool(ordered)):
            return pd.Categorical.from_codes(codes, from_parts(categories), ordered)
        case ("nullable", np.ndarray() as values, str(dtype)) if _NULLABLE.fullmatch(dtype):
            return pd.array(values, dtype)
        case ("periods", np.ndarray() as ordinals, str(dtype)):
            return pd.arrays.PeriodArray(ordinals, pd.PeriodDtype(dtype))
        case ("zoned", np.ndarray() as in_utc, str() | datetime.timedelta() as zone):
            local = ZoneInfo(zone) if isinstance(zone, str) else datetime.timezone(zone)
            return pd.array(in_utc).tz_localize("UTC").tz_convert(local)
        case ("intervals", left, right, str(closed)):
            return pd.arrays.IntervalArray.from_arrays(from_parts(left), from_parts(right), closed)
    raise ValueError("not a table")


def _index(index: Any) -> tuple[Any, ...]:
    if type(index).__name__ == "RangeIndex":
        return "range", range(index.start, index.stop, index.step), index.name
    if type(index).__name__ == "MultiIndex":
        return "levels", tuple(_index(index.get_level_values(n)) for n in range(index.nlevels))
    is_timed = index.dtype.kind in "Mm"  # a period's frequency is part of its type
    return "index", _column(index.array), index.name, index.freqstr if is_timed else None


def _column(values: Any) -> tuple[Any, ...]:
    """Any of pandas' arrays. One of a kind that is not listed crosses as its objects."""
    kind, zone = values.dtype.name, getattr(values, "tz", None)
    if kind == "category":
        return "categories", values.codes, _index(values.categories), bool(values.ordered)
    if _NULLABLE.fullmatch(kind):
        return "nullable", np.where(values.isna(), None, values.astype(object)), kind
    if kind.startswith("period["):
        return "periods", values.asi8, kind
    if kind.startswith("interval"):
        return "intervals", _column(values.left.array), _column(values.right.array), values.closed
    if zone:
        name = getattr(zone, "key", None) or getattr(zone, "zone", None)
        offset = zone.utcoffset(None) or datetime.timedelta()
        return "zoned", values.tz_convert(None).to_numpy(), name or offset
    return "array", np.asarray(values)
