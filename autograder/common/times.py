"""Times as platforms and spreadsheets write them: in any language, and without a zone."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from functools import cache

lazy import dateparser

# Brightspace writes 9:41 PM as `941 PM`.
_CLOCK = re.compile(
    r"(?P<day>.*?\d.*?)[\sT,]+(?:at |à |um )?"
    r"(?P<hour>\d\d?)(?:[:._]|\s?h\s?)?(?P<minute>\d\d)(?:[:._](?P<second>\d\d))?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?|uhr)?",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"(\d\d?)([./-])(\d\d?)[./-](\d{4}|\d\d)")
_DAY_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%y")


def read_times(texts: Iterable[str]) -> dict[str, datetime]:
    """The texts that can be read for certain. Together they may show what 02/03 means."""
    clocks = [clock for text in set(texts) if (clock := _CLOCK.fullmatch(text))]
    days = _read_days({clock["day"] for clock in clocks})
    times = {}
    for clock in clocks:
        hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
        if clock["half"] and hour <= 12:
            hour = hour % 12 + (12 if clock["half"] in "pP" else 0)
        if (day := days[clock["day"]]) and hour < 24 and minute < 60 and second < 60:
            times[clock.string] = datetime.combine(day, time(hour, minute, second))
    return times


def _read_days(texts: set[str]) -> dict[str, date | None]:
    numeric = [match for text in texts if (match := _NUMERIC.fullmatch(text))]
    day_first = any(match[2] == "." or int(match[1]) > 12 for match in numeric)
    month_first = any(int(match[3]) > 12 for match in numeric)
    days = {text: None if _NUMERIC.fullmatch(text) else _read_day(text) for text in texts}
    for match in numeric:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if day_first != month_first or first == second:
            day, month = (first, second) if day_first else (second, first)
            with suppress(ValueError):
                days[match.string] = date(year + 2000 if year < 100 else year, month, day)
    return days


@cache
def _read_day(text: str) -> date | None:
    text = re.sub(r"^\D{2,},\s*(?=.*\d)|[(（].*[)）]", "", text)  # the weekday
    for form in _DAY_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), form).date()
    # dateparser tries every language before it refuses a day such as 2026-02-30.
    if not re.search(r"\d{4}", text) or re.fullmatch(r"\d{4}([-/]\d+){2}", text):
        return None

    moment: datetime | None = dateparser.parse(text, settings={"STRICT_PARSING": True})
    # A day alone was asked for, so a time of day is something that was not understood.
    return moment.date() if moment and moment.time() == time() else None


def read_moment(text: str) -> date | None:
    """A day, with or without a time, as someone typed it."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z|[+-]\d\d:\d\d)", text):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return None
    # `12-59-00` is a time here, never an hour and an offset.
    text = re.sub(r"(?<=[ T])(\d\d)-(\d\d)-(\d\d)$", r"\1:\2:\3", text)
    has_clock = re.search(r"\d:\d|\d ?[ap]\.?m|\d{4}\D+\d{3}", text, re.IGNORECASE)
    text = re.sub(r"(?<= )(\d\d?)(?= ?[ap]\.?m\.?$)", r"\1:00", text, flags=re.IGNORECASE)
    return read_times([text]).get(text) if has_clock else _read_days({text})[text]


def as_utc(text: str, zone: tzinfo) -> datetime:
    """A time in ISO form, as an instant. `zone` is for one that names none."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def utc_text(text: str) -> str:
    """A server's time, to the second and in the one form in which texts compare as times do."""
    return as_utc(re.sub(r" (?=[Z+-])", "", text), UTC).isoformat(timespec="seconds")


def format_time(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y, %H:%M %Z}".strip()
