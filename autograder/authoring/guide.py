"""The students' guide, `course/README.md`, fitted to what a handout holds.

Its table has a row for each chapter: a link to the chapter, then its sets as `ps1/ps1.ipynb`.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from autograder.common.words import listed

GUIDE = "README.md"
_CHAPTER = re.compile(r"\]\(([^)/]+\.ipynb)\)")
_SET = re.compile(r"`(([^`/]+)/[^`/]+\.ipynb)`(?:, *)?")
_LINK = """\
## Start in your browser

Open **<{url}>**. There is nothing to install, and it needs only a browser.

"""
_OFF_SITE = """\
## This set is only in this zip

Open {notebooks} on Colab or on your own computer, as described below. Do not look for it on the
course's site: a set there with a similar name is another one.

"""


def sets_in(guide: str) -> list[str]:
    return list(dict.fromkeys(name for row in _rows(guide) for _, name in _SET.findall(row)))


def chapters_for(guide: str, assignment: str) -> list[str]:
    rows = (row for row in _rows(guide) if assignment in sets_in(row))
    return [chapter for row in rows for chapter in _CHAPTER.findall(row)]


def fitted(guide: str, files: Collection[str], site_url: str | None, is_on_site: bool) -> str:
    """The guide with where to start first, and a table of only the notebooks among `files`."""
    rows = list(_rows(guide))
    in_sets = [n for n in files if n.endswith(".ipynb") and len(PurePosixPath(n).parts) == 2]
    unlisted = [name for name in in_sets if f"`{name}`" not in guide]
    lines = []
    for line in guide.splitlines():
        if line not in rows:
            lines.append(line)
            continue
        row = _SET.sub(lambda found: found[0] if found[1] in files else "", line)
        if _SET.search(row) or any(chapter in files for chapter in _CHAPTER.findall(row)):
            lines.append(row)
        if line == rows[-1]:
            lines += [f"| | `{name}` |" for name in unlisted]
    text = "\n".join(lines) + "\n"
    if not is_on_site:
        return _opening_with(text, _OFF_SITE.format(notebooks=listed([f"`{n}`" for n in in_sets])))
    if site_url and site_url not in text:
        return _opening_with(text, _LINK.format(url=site_url))
    return text


def _opening_with(text: str, section: str) -> str:
    start = found.start() if (found := re.search("^## ", text, re.MULTILINE)) else len(text)
    return text[:start] + section + text[start:]


def _rows(guide: str) -> Iterator[str]:
    lines = (line for line in guide.splitlines() if line.startswith("|"))
    return (line for line in lines if _CHAPTER.search(line) or _SET.search(line))
