"""A file goes out only if the students' notebook names it or its folder, or if it is listed."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from autograder.authoring.leaks import has_marked_region
from autograder.common.python_code import words
from autograder.model.assignment import SourceCell

_IMPORT = re.compile(
    r"\bfrom +([\w.]+) +import +(\([^)]*|.*)|(?:^|[;:`])[ \t]*import +([^;`\n]*)", re.MULTILINE
)
_PATTERN = re.compile(r"[\w-]*(?:[\w-]\*|\*[\w-])[\w.-]*")
_OF_FOLDERS = re.compile(r"path|dir|folder|glob|walk", re.IGNORECASE)
# What a notebook is exported or packed as. No search would be sure to find a solution in these.
_DOCUMENTS = {".html", ".htm", ".pdf", ".tex", ".docx", ".ipynb", ".zip", ".tar", ".tgz", ".7z"}


def going_out(
    folder: Path,
    files: Sequence[Path],
    shown: Iterable[str],
    listed: Collection[str],
    cells: Sequence[SourceCell] = (),
) -> set[Path]:
    """Those of the `files` in `folder` that students get, who read the texts `shown`.

    A module that goes out may name more. A folder goes without its documents, and without what
    only the hidden parts of the `cells` mention, apart from data that a model answer reads.
    """
    code = {f: (folder / f).read_text("utf-8", "replace") for f in files if f.suffix == ".py"}
    hidden = _mentioned(files, _hidden_lines(cells))
    hidden |= _mentioned(files, "\n".join(code[file] for file in hidden & code.keys()))
    answers = _hidden_lines(cell for cell in cells if cell.is_answer and cell.is_code)
    hidden -= _mentioned(files, answers) - code.keys()
    documents = {file for file in files if _DOCUMENTS.intersection(map(str.lower, file.suffixes))}
    # "Hand in hw.pdf" does not ask for the instructor's own.
    notebooks = {path.stem for path in folder.glob("*.ipynb")}
    exports = {file for file in documents if file.stem.removesuffix(".slides") in notebooks}
    folders = {each for file in files for each in file.parents[:-1]}

    texts = [*shown, *(f"`{name}/`" for name in listed)]
    out = {file for file in files if file.as_posix() in listed}
    while True:
        text = unquote("\n".join([*texts, *(code[file] for file in out & code.keys())]))
        text += "".join(f"\n`{path}.py` `{path}/`" for path in _imported_paths(text))
        named = {each for each in folders if _names_folder(text, each)}
        in_folders = {file for file in files if named.intersection(file.parents)} - documents
        asked = {f for f in in_folders if f not in hidden or _names(text, Path(f.name))}
        asked |= {file for file in files if _names(text, file)} - exports
        if not (more := {f for f in asked - out if not has_marked_region(folder / f)}):
            return out
        out |= more


def named_by_tests(folder: Path, files: Sequence[Path], cells: Sequence[SourceCell]) -> list[Path]:
    """Those of the `files` that a test or its modules name, or whose folder they do."""
    tests = [cell.source for cell in cells if cell.is_test]
    found: set[Path] = set()
    while True:
        code = ((folder / f).read_text("utf-8", "replace") for f in found if f.suffix == ".py")
        text = "\n".join([*tests, *code])
        named = words(text)
        more = _mentioned(files, text) | {f for f in files if f.parts[1:] and f.parts[0] in named}
        if more <= found:
            return sorted(found)
        found |= more


def _names(text: str, file: Path) -> bool:
    """Whether the text has the file's whole path. One with no ending must be in quotes."""
    if file.name not in text:
        return False
    path = re.escape(file.as_posix())
    whole = rf"(?<![\w./-])(?:\./)?{path}(?![\w-]|\.\w)" if file.suffix else _quoted(path)
    return bool(re.search(whole, text))


def _names_folder(text: str, folder: Path) -> bool:
    """As in `data/`, `data/day_*.csv` or `Path("data")`, but not as part of one file's path."""
    path = re.escape(folder.as_posix())
    with_slash = rf"(?<![\w./-])(?:\./)?{path}/(?:(?![\w-])|[\w-]+[*{{%])"
    # A word in quotes is more often a label or a key.
    lines = (line for line in text.splitlines() if re.search(_quoted(path), line))
    return bool(re.search(with_slash, text)) or any(map(_OF_FOLDERS.search, lines))


def _quoted(path: str) -> str:
    return rf"""["'`](?:\./)?{path}["'`]"""


def _mentioned(files: Iterable[Path], text: str) -> set[Path]:
    """The files that the text may mean: by name, as a module, or as in `case{n}.txt`."""
    text = re.sub(r"\{\w*\}", "*", unquote(text))
    patterns, modules = set(_PATTERN.findall(text)), {f"{word}.py" for word in words(text)}
    return {
        file
        for file in files
        if file.name in text
        or file.name in modules
        or any("." in each and fnmatchcase(file.name, each) for each in patterns)
    }


def _imported_paths(text: str) -> Iterator[str]:
    """Each imported module and its package. By pattern, because the text may be prose."""
    for package, *rest in _IMPORT.findall(text):
        members = "".join(rest).partition("#")[0].split(",")
        names = [found[0] for each in members if (found := re.search(r"[\w.]+", each))]
        for module in [package, *(f"{package}.{name}" for name in names)] if package else names:
            parts = module.strip(".").split(".")
            yield from ("/".join(parts), parts[0])


def _hidden_lines(cells: Iterable[SourceCell]) -> str:
    pairs = ((cell.source.splitlines(), set(cell.given.splitlines())) for cell in cells)
    return "\n".join(line for lines, given in pairs for line in lines if line not in given)
