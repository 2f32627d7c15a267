"""Reading `course.toml`: the settings of a course."""

import posixpath
import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from difflib import get_close_matches
from typing import Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from autograder.common.errors import CourseError
from autograder.common.files import decode, visible_files
from autograder.common.times import read_moment
from autograder.common.words import listed
from autograder.model.course import Course
from autograder.model.sections import Names, Section, flattened, sections, written

SETTINGS_FILE = "course.toml"
TOKEN_VARIABLE = "CANVAS_TOKEN"  # the one setting that is in the environment and in no file
_VALUES = ("title", "site_url", "time_zone")
_POLICY = {"grace_minutes": (0, 525_600), "percent_per_day": (0, 100), "cap_percent": (100, 100)}
# The headings whose settings have fixed names, and those that take an assignment's or a student's.
_FIXED = {
    "handout": ("assignments", "chapters", "files"),
    "late": tuple(_POLICY),
    "sandbox": ("without_landlock",),
}
_TABLES = (
    *_FIXED,
    *("unisolated", "shown", "due"),
    *("extensions", "accommodations", "handed_in", "same_student", "groups"),
)
# What editors and word processors put in unasked.
_AS_TYPED = str.maketrans("“”\u00a0", '"" ', "\ufeff")
_END_OF_DAY = time(23, 59, 59, 999_999)


@dataclass(frozen=True)
class Settings:
    title: str | None = None
    site_url: str | None = None  # ends with a slash
    handout: tuple[str, ...] | None = None  # the assignments to publish, if the file lists them
    unisolated: dict[str, tuple[str, ...] | Literal["all"]] = field(default_factory=dict)
    zone: tzinfo = UTC
    grace: timedelta = timedelta()
    percent_per_day: float = 0
    cap_percent: float = 100
    due: dict[str, datetime] = field(default_factory=dict)  # by assignment
    extensions: dict[str, dict[str, datetime]] = field(default_factory=dict)  # then by student
    handed_in: dict[str, dict[str, datetime]] = field(default_factory=dict)
    same_student: dict[str, str] = field(default_factory=dict)
    groups: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # assignment, then work
    accommodations: dict[str, timedelta] = field(default_factory=dict)  # by student
    chapters: tuple[str, ...] | None = None  # the file names of those to publish, if it lists them
    files: tuple[str, ...] = ()  # what goes out unnamed, by its path in the course folder
    shown: dict[str, list[str]] = field(default_factory=dict)  # cells whose solution may be seen
    without_landlock: bool = False  # root may confine workers by file modes alone

    def files_in(self, folder: str) -> list[str]:
        """The listed files in a folder such as `source/hw`, relative to it."""
        return [path[len(folder) + 1 :] for path in self.files if path.startswith(f"{folder}/")]


def read_settings(course: Course) -> Settings:
    assignments = course.assignments()
    settings = _with_known_keys(_joined(course, assignments), (*_VALUES, *_TABLES), "a setting")
    tables = {name: _table(settings.get(name, {}), name) for name in _TABLES}
    for name, known in _FIXED.items():
        tables[name] = _with_known_keys(tables[name], known, f"a setting of [{name}]")
    if "time_zone" not in settings and (tables["due"] or tables["extensions"]):
        advice = how_to_set(course, "", {"time_zone": "Europe/London"})
        raise CourseError(f"In {SETTINGS_FILE}: due dates need a zone. With your own, {advice}")
    zone = _zone(str(settings["time_zone"])) if "time_zone" in settings else UTC
    grace, percent_per_day, cap = (_amount(tables["late"], name) for name in _POLICY)

    def by_assignment(name: str) -> dict[str, Any]:
        return _with_known_keys(tables[name], assignments, f"an assignment for [{name}]")

    def by_student[T](name: str, read: Callable[[Any, str, str], T]) -> dict[str, dict[str, T]]:
        return {
            assignment: {
                student: read(value, f"{student} in [{name}.{assignment}]", assignment)
                for student, value in _flat(_table(students, f"{name}.{assignment}"))
            }
            for assignment, students in by_assignment(name).items()
        }

    due = {name: _moment(v, zone, f"{name} in [due]") for name, v in by_assignment("due").items()}
    handout = tables["handout"]
    return Settings(
        title=_title(settings.get("title")),
        site_url=_site_url(settings.get("site_url")),
        handout=_chosen(handout, "assignments", assignments, "an assignment in source/"),
        chapters=_chapters(handout, course),
        files=tuple(_file(name, course) for name in _names(handout.get("files", []), "files")),
        shown={name: _names(ids, name) for name, ids in by_assignment("shown").items()},
        unisolated={name: _tests(ids, name) for name, ids in by_assignment("unisolated").items()},
        without_landlock=_truth(tables["sandbox"], "without_landlock"),
        zone=zone,
        grace=timedelta(minutes=grace),
        percent_per_day=percent_per_day,
        cap_percent=cap,
        due=due,
        extensions=by_student("extensions", lambda value, where, _: _moment(value, zone, where)),
        handed_in=by_student(
            "handed_in", lambda value, where, name: _moment(value, zone, where, due.get(name))
        ),
        same_student={one: str(other) for one, other in _flat(tables["same_student"])},
        groups=by_student("groups", lambda members, where, _: _names(members, where)),
        accommodations={
            student: _extra_time(value, student)
            for student, value in _flat(tables["accommodations"])
        },
    )


def how_to_set(course: Course, heading: str, entries: dict[str, Any]) -> str:
    """The end of a message: where to paste these entries in the course's file, and their lines.

    `heading` is as in the file, such as `handed_in.ps1`, or empty for a setting that has none.
    """
    names = tuple(heading.split(".", 1)) if heading else ()
    parts = _sections(course)
    wanted = {_bare(".".join((*names, key))) for key in entries}
    given = [
        f"{found[-1]} at line {line}"
        for part in parts
        for found, value, line in part.values()
        if value != "" and _bare(".".join(found)) in wanted
    ]
    removal = f"remove {listed(given, 3)}, and " if given else ""
    place = "end" if heading or len(parts) == 1 else "top"
    return f"{removal}put this at the {place} of {SETTINGS_FILE}:\n\n{written(names, entries)}"


def _sections(course: Course) -> list[Section]:
    path = course.root / SETTINGS_FILE
    text = decode(path.read_bytes(), SETTINGS_FILE)[0] if path.exists() else ""
    parts = list(sections("\n".join(text.translate(_AS_TYPED).splitlines())))
    try:
        for part in parts:
            part.read()
    except tomllib.TOMLDecodeError as error:
        raise _mistake(
            f"{error}. Each line should read name = value, each name only once, with straight "
            'quotes around text and dates: ps1 = "2026-03-02 23:59"'
        ) from error
    return parts


def _joined(course: Course, assignments: Collection[str]) -> dict[str, Any]:
    """All that the file sets. A heading may be repeated, so that lines can be pasted at the end."""
    joined: dict[str, Any] = {}
    lines: dict[Names, int] = {}
    for part in _sections(course):
        for names, value, line in part.values():
            _refuse_misplaced(names, line, assignments)
            if value == "" and _bare(names[0]) == "handedin":  # still to be filled in
                continue
            table = joined
            for name in names[:-1]:
                table = _table(table.setdefault(name, {}), name)
            if names[-1] in table:
                first = min(at for other, at in lines.items() if other[: len(names)] == names)
                raise _mistake(
                    f"{names[-1]} is given at line {line}, but already stands under the same "
                    f"heading at line {first}. Remove one"
                )
            table[names[-1]], lines[names] = value, line
    return joined


def _refuse_misplaced(names: Names, line: int, assignments: Collection[str]) -> None:
    *above, name = names
    if name in assignments:
        if not above and name not in _VALUES:
            raise _mistake(f"{name}, at line {line}, needs a heading above it, such as [due]")
        return
    for heading, known in {"": _VALUES, **_FIXED}.items():
        if _bare(name) in map(_bare, known) and _bare("".join(above)) != heading:
            at_top = "at the top, above the first line in [brackets]"
            home = f"under a line [{heading}]" if heading else at_top
            raise _mistake(f"{name} belongs {home}. It is now at line {line}")


def _bare(key: str) -> str:
    return re.sub(r"[ _-]", "", key).casefold()


def _mistake(text: str) -> CourseError:
    return CourseError(f"In {SETTINGS_FILE}: {text}.")


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _mistake(f"{name} should be a line [{name}], with its entries on the lines below")
    return value


def _flat(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads the unquoted username `ada.quill` as a table within a table."""
    return ((".".join(names), value) for names, value in flattened(table))


def _with_known_keys(table: dict[str, Any], known: Collection[str], what: str) -> dict[str, Any]:
    """A misspelt key must not pass for one that was left out."""
    spellings = {_bare(key): key for key in known}
    checked = {}
    for key, value in table.items():
        name = key if key in known else spellings.get(_bare(key))
        if name is None:
            raise _mistake(f"{key} is not {what}. Use one of {', '.join(known)}")
        if name in checked:
            raise _mistake(f"{name} is given twice. Remove one")
        checked[name] = value
    return checked


def _zone(name: str) -> tzinfo:
    # Bare abbreviations are left out: EST is a zone that ignores summer time.
    if name == "UTC" or "/" in name:
        try:
            return ZoneInfo(name)
        except KeyError, ValueError, OSError:
            pass
    zones = {zone.casefold(): zone for zone in available_timezones() if "/" in zone} | {
        "utc": "UTC"
    }
    wanted = name.strip().replace(" ", "_").casefold()
    if wanted in zones:
        return ZoneInfo(zones[wanted])
    close = [each for each in sorted(zones) if each.endswith(f"/{wanted}")]
    close += get_close_matches(wanted, zones, cutoff=0.8)
    example = zones[close[0]] if close else "America/New_York"
    raise _mistake(f'time_zone "{name}" is not the name of a zone. Write one like "{example}"')


def _amount(late: dict[str, Any], name: str) -> float:
    default, most = _POLICY[name]
    text = str(late.get(name, default)).strip("% ")
    if not re.fullmatch(r"\d+(\.\d+|,\d\d?)?", text) or float(text.replace(",", ".")) > most:
        raise _mistake(f'{name} is "{late[name]}". Write a number from 0 to {most}')
    return float(text.replace(",", "."))


def _extra_time(value: Any, student: str) -> timedelta:
    pattern = r"\+? ?(\d{1,3}(?:[.,]\d\d?)?) ?(d|days?|h|hours?|hrs?|w|weeks?)"
    if not (match := re.fullmatch(pattern, str(value).strip().lower())):
        raise _mistake(
            f'{student} in [accommodations] is "{value}". Write it like "2 days" or "36 hours"'
        )
    hours = {"h": 1, "d": 24, "w": 168}[match[2][0]]
    return timedelta(hours=hours * float(match[1].replace(",", ".")))


def _names(value: Any, where: str) -> list[str]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list):
        raise _mistake(f'{where} is "{value}". Write a list, like ["one", "two"]')
    return [name for each in names if (name := str(each).strip())]


def _title(value: Any) -> str | None:
    if isinstance(value, list | dict | bool):
        raise _mistake('title should be text in quotes, like title = "Probability 101"')
    return None if value is None else " ".join(str(value).split()) or None


def _site_url(value: Any) -> str | None:
    url = "" if value is None else str(value).strip()
    if url and not re.fullmatch(r"https?://[^\s/?#<>\"][^\s?#<>\"]*", url, re.IGNORECASE):
        raise _mistake(
            f'site_url is "{value}". Write the whole address of the site\'s folder, '
            'like "https://example.org/bayes/"'
        )
    return url.removesuffix("index.html").rstrip("/") + "/" if url else None


def _chosen(
    handout: dict[str, Any], key: str, known: Collection[str], what: str
) -> tuple[str, ...] | None:
    if key not in handout:
        return None
    names = (name.removesuffix(".ipynb") for name in _names(handout[key], key))
    return tuple(_with_known_keys(dict.fromkeys(names), known, f"{what} for [handout]"))


def _chapters(handout: dict[str, Any], course: Course) -> tuple[str, ...] | None:
    files = visible_files(course.chapters) if "chapters" in handout else []
    known = [path.with_suffix("").as_posix() for path in files if path.suffix == ".ipynb"]
    chosen = _chosen(handout, "chapters", known, "a notebook in course/")
    return chosen and tuple(f"{name}.ipynb" for name in chosen)


def _file(name: str, course: Course) -> str:
    path = posixpath.normpath(name.replace("\\", "/"))
    if not re.fullmatch(r"course/.+|source/[^/]+/.+", path) or "/." in path:
        raise _mistake(
            f"files in [handout] has {name}. Only what is in course/ or in an assignment's folder "
            'can go out. Write it like "course/notes.pdf" or "source/hw/extra.csv"'
        )
    if not (course.root / path).exists():
        raise _mistake(f"files in [handout] has {name}, which does not exist. Correct or remove it")
    if path.endswith(".ipynb"):
        raise _mistake(
            f"files in [handout] has the notebook {name}. Keep it in course/, and list it under "
            "chapters"
        )
    return path


def _truth(table: dict[str, Any], name: str) -> bool:
    if (text := str(table.get(name, False)).strip().casefold()) not in ("true", "false"):
        raise _mistake(f'{name} is "{table[name]}". Write true or false')
    return text == "true"


def _tests(value: Any, assignment: str) -> tuple[str, ...] | Literal["all"]:
    if not isinstance(value, str | list):
        raise _mistake(f'{assignment} in [unisolated] is "{value}". Write ["test_plot"], or "all"')
    return "all" if str(value).strip().casefold() == "all" else tuple(_names(value, assignment))


def _with_year(text: str, near: datetime) -> str:
    """Canvas's "Mar 3 at 9:30am", in the year that puts it nearest to `near`."""
    if not (found := re.fullmatch(r"([^\W\d]+\.? \d\d?|\d\d? [^\W\d]+\.?)( at .+)", text)):
        return text
    texts = (f"{found[1]}, {near.year + step}{found[2]}" for step in (-1, 0, 1))
    days = {each: day.toordinal() for each in texts if (day := read_moment(each))}
    return min(days, key=lambda each: abs(days[each] - near.toordinal()), default=text)


def _moment(value: Any, zone: tzinfo, where: str, near: datetime | None = None) -> datetime:
    moment = value
    if isinstance(value, str):
        text = " ".join(value.split())
        moment = read_moment(_with_year(text, near) if near else text)
    if not isinstance(moment, date) or not 1970 < moment.year < 3000:
        raise _mistake(
            f'{where} is "{value}", which cannot be read as a date for certain. '
            'Write it like "2026-03-02 23:59", year first'
        )
    # A day alone, or its last minute, runs until midnight.
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, _END_OF_DAY)
    elif moment.time() == time(23, 59):
        moment = datetime.combine(moment, _END_OF_DAY, moment.tzinfo)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
