"""The students' guide, `course/README.md`, fitted to what a handout holds.

Its table has a row for each chapter: a link to the chapter, then its sets as `ps1/ps1.ipynb`.
"""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from autograder.common.words import listed

GUIDE = "README.md"
_CHAPTER = re.compile(r"\]\(([^)/]+\.ipynb)\)")
_SET = re.compile(r"`(([^`/]+)/[^`/]+\.ipynb)`(?:, *)?")
_NOTEBOOK_LINK = re.compile(
    r"""\[([^]\[]*)\]\(<?([^):]+?\.ipynb)[^)]*\)|<a href=["']([^"':]+\.ipynb)[^>]*>(.*?)</a>"""
)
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


def chapters_in(guide: str, assignment: str | None = None) -> list[str]:
    """The chapters in its table, or only those that go with this assignment."""
    rows = (row for row in _rows(guide) if assignment is None or assignment in sets_in(row))
    return [unquote(chapter) for row in rows for chapter in _CHAPTER.findall(row)]


def unlinked(markdown: str, files: Collection[str], folder: Path = Path()) -> str:
    """The text, in which a link to a notebook that is not among `files` is only its words."""

    def kept(link: re.Match[str]) -> str:
        target = posixpath.normpath((folder / unquote(link[2] or link[3])).as_posix())
        return link[0] if target in files else link[1] or link[4] or ""

    return _NOTEBOOK_LINK.sub(kept, markdown)


def fitted(
    guide: str,
    chapters: Mapping[str, str],
    files: Collection[str],
    site_url: str | None,
    is_on_site: bool,
) -> str:
    """The guide with where to start first, and a table of only the notebooks among `files`.

    `chapters` has each one's title by its file name, in the table's new order.
    """
    rows = list(_rows(guide))
    row_of = {name: row for row in rows for name in chapters_in(row)}
    table = [row_of.get(n, f"| [{title}]({quote(n)}) | |") for n, title in chapters.items()]
    table = [_SET.sub(lambda found: found[0] if found[1] in files else "", row) for row in table]
    notebooks = (name for name in files if name.endswith(".ipynb") and name not in chapters)
    in_sets = [name for name in notebooks if len(PurePosixPath(name).parts) == 2]
    table += [f"| | `{name}` |" for name in in_sets if f"`{name}`" not in "".join(table)]
    lines = [line for line in guide.splitlines() if line not in rows[1:]]
    if rows:
        lines[lines.index(rows[0])] = "\n".join(dict.fromkeys(table))
    text = unlinked("\n".join(lines) + "\n", files)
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
