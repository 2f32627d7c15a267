"""What a new course folder takes from last year's: its content and policy, but not its class."""

import re
from collections.abc import Iterator
from datetime import UTC, timedelta
from typing import Any

from autograder.authoring import template
from autograder.common.files import Files
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.sections import Names, written
from autograder.model.settings import SETTINGS_FILE, Settings

_EXCHANGE = re.compile(rb"(?m)^[^#\n]*Exchange\.root")


def carried_over(old: Course, ours: Files) -> tuple[Files, list[Note]]:
    """The new folder's content, and what to tell of it. `ours` is the present release's.

    A file that the instructor never changed takes our version. One that they changed, added or
    deleted stays so.
    """
    theirs = template.content_of(old.root)
    now, found = template.fingerprints(ours), template.fingerprints(theirs)
    releases = template.unrecorded_releases()
    # Without a record, it was given the release that most of its files are from.
    given = template.record_in(old.root) or max(
        releases, key=lambda release: len(release.items() & found.items())
    )
    known = {item for release in (now, given, *releases) for item in release.items()}
    changed = {name for name in theirs if (name, found[name]) not in known}
    deleted = given.keys() - theirs.keys() - set(template.FILES)
    files = {name: data for name, data in ours.items() if name not in deleted}
    files |= {name: theirs[name] for name in changed}
    if ".gitignore" in changed:  # our lines keep student data out of git
        files[".gitignore"] = _with_lines_of(theirs[".gitignore"], ours[".gitignore"])
    changed.discard(".gitignore")

    corrected = {name for name in changed & now.keys() if given.get(name) != now[name]}
    outdated = {name for name in found.keys() & now.keys() if found[name] != now[name]}
    lists = {
        "Now in this release's version": outdated - changed - {".gitignore"},
        "New in this release": files.keys() - theirs.keys(),
        "No longer in this release": theirs.keys() - files.keys(),
        "Kept as you had them": changed - corrected,
    }
    notes = [Note(f"{text}: {', '.join(sorted(names))}.") for text, names in lists.items() if names]
    if corrected:
        text = (
            f"Kept as you had them, but we have changed ours since: {', '.join(sorted(corrected))}."
            " To compare, make another folder with `bayes-course init`."
        )
        notes.append(Note(text, attention=True))
    if _EXCHANGE.search(files["nbgrader_config.py"]):
        text = (
            "nbgrader_config.py names last year's exchange. Change its course_id, or `collect` "
            "will fetch last year's work."
        )
        notes.append(Note(text, attention=True))
    return files, notes


def settings_file(old: Settings, blank: str) -> str:
    """The `blank` file, with the settings that name no student, date, address or machine."""
    late = {
        "grace_minutes": old.grace / timedelta(minutes=1),
        "percent_per_day": old.percent_per_day,
        "cap_percent": old.cap_percent,
    }
    chapters = old.chapters and [name.removesuffix(".ipynb") for name in old.chapters]
    tables: dict[Names, dict[str, Any]] = {
        (): {"title": old.title, "time_zone": None if old.zone is UTC else str(old.zone)},
        ("handout",): {
            "assignments": old.handout,
            "chapters": chapters,
            "files": old.files or None,
        },
        ("late",): late if old.percent_per_day or old.grace else {},
        ("unisolated",): old.unisolated,
        ("shown",): old.shown,
    }
    parts = [blank]
    for heading, table in tables.items():
        if entries := {key: value for key, value in table.items() if value is not None}:
            # Below the examples, a title would fall under any heading that is put to use.
            parts.insert(len(parts) if heading else 0, written(heading, entries))
    return "\n".join(parts)


def left_to_check(old: Course, settings: Settings) -> Iterator[Note]:
    taken = {*template.FOLDERS, *template.FILES, SETTINGS_FILE}
    names = [path.name for path in sorted(old.root.glob("[!._]*")) if path.name not in taken]
    left = ", ".join([*names, f"the dates, students and site_url in {SETTINGS_FILE}"])
    yield Note(f"Left behind: {left}.")
    if settings.percent_per_day:
        yield Note(f"The late penalty is still {settings.percent_per_day:g}% a day.")
    if settings.handout:
        text = (
            f"[handout] still lists {', '.join(settings.handout)}. Take out any that students "
            "should not have yet."
        )
        yield Note(text, attention=True)


def _with_lines_of(own: bytes, other: bytes) -> bytes:
    lines = own.splitlines()
    return b"\n".join([*lines, *(line for line in other.splitlines() if line not in lines), b""])
