"""Every file of the site: the front page, a page for each notebook, and what they load."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

import nbformat
from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.authoring.generate import give_ids
from autograder.authoring.library import LIBRARY_ZIP
from autograder.authoring.site.editions import known_stamps
from autograder.authoring.site.reading import Reading, prose, reading
from autograder.authoring.site.runtime import Runtime, runtime
from autograder.common.files import Files, files_in, inside, zipped
from autograder.common.times import format_time
from autograder.common.words import counted
from autograder.model.assignment import Assignment

_HERE = Path(__file__).parent
_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"counted": counted, "time": format_time}


@dataclass(frozen=True)
class Page:
    path: PurePosixPath  # the notebook's, among the files that students get
    assignment: str  # empty for a chapter
    reading: Reading
    points: float = 0
    due: datetime | None = None
    editions: Sequence[dict[str, Any]] = ()  # from `known_stamps`

    @property
    def name(self) -> str:
        return f"course/{self.path.with_suffix('.html')}"

    @property
    def heading(self) -> str:
        return self.reading.heading or self.path.stem


def site_files(
    title: str,
    handout: Files,
    chapters: Sequence[str],
    assignments: Sequence[Assignment],
    due: Mapping[str, datetime | None],
) -> Files:
    """`handout` is what the students' zip holds: the `chapters`, and each set's folder."""
    sets = {each.name: each for each in assignments}
    lite = runtime()
    # JupyterLite fetches some files by fixed names, so the folder's name carries its version.
    app = f"jupyterlite-{_version(lite.app)}"
    files = {
        ".nojekyll": b"",  # or GitHub Pages leaves out some files, and converts others
        LIBRARY_ZIP: handout[LIBRARY_ZIP],  # where a notebook on Colab looks for it
        "students.zip": zipped(handout.items()),
        "packages.zip": zipped(lite.packages.items()),
        **inside(app, lite.app),
        **inside("static", files_in(_HERE / "static")),
    }
    pages = []
    for assignment, own in _by_assignment(handout, list(sets)).items():
        notebooks = {name: _notebook(own[name]) for name in own if name.endswith(".ipynb")}
        for name in dict.fromkeys([*chapters, *notebooks]):  # in the instructor's order
            if name in notebooks:
                pages.append(_page(sets.get(assignment), name, notebooks[name], due))
        files[_supplies(assignment)] = zipped(i for i in own.items() if i[0] not in notebooks)
        own |= {name: json.dumps(notebook).encode() for name, notebook in notebooks.items()}
        files |= inside(str(PurePosixPath("course", assignment)), own)
    facts = {
        "facts": repr([title, [(page.path, page.due, page.editions) for page in pages]]).encode()
    }
    version = _version(files | files_in(_HERE / "templates") | facts)
    render = partial(_render, files, title=title, version=version, lite=lite)
    for page in pages:
        render(page.name, "notebook.html", page.assignment, page=page, app=app)
    if guide := prose(handout.get("README.md", b"").decode("utf-8-sig")):
        render("course/README.html", "guide.html", guide=guide)
    render("index.html", "index.html", pages=pages, has_guide=bool(guide))
    return files | {"version.json": json.dumps(version).encode()}


def _by_assignment(handout: Files, assignments: Sequence[str]) -> dict[str, Files]:
    """The chapters' files are under "". The library is left out, as one copy serves them all."""
    folders: dict[str, Files] = {name: {} for name in ("", *assignments)}
    for path, content in sorted(handout.items()):
        first, _, rest = path.partition("/")
        assignment, name = (first, rest) if first in assignments else ("", path)
        if not name.startswith(("bayeslab/", LIBRARY_ZIP)):
            folders[assignment][name] = content
    return folders


def _supplies(assignment: str) -> str:
    """The zip of the files that Python finds beside the notebook."""
    return str(PurePosixPath("supplies", assignment, "files.zip"))


def _render(
    files: Files, name: str, template: str, assignment: str = "", *, lite: Runtime, **values: Any
) -> None:
    root = "../" * name.count("/") or "./"

    def url(target: str) -> str:
        """No cache can answer this address with an earlier deployment's file."""
        return f"{root}{quote(target)}?v={_version({target: files[target]})}"

    scripts = {path.stem: url(f"static/{path.name}") for path in sorted(_HERE.glob("static/*.js"))}
    python = {  # what python.js loads
        "pyodide": f"{lite.pyodide_url}/",
        "python": scripts["python"],
        "sitecustomize": url("static/sitecustomize.py"),
        "startup": url("static/startup.py"),
        "packages": url("packages.zip"),
        "library": url(LIBRARY_ZIP),
        "supplies": url(_supplies(assignment)),
    }
    values |= {"lite": lite, "python": python}
    page = _TEMPLATES.get_template(template).render(values, root=root, url=url, scripts=scripts)
    files[name] = page.encode()


def _notebook(content: bytes) -> Any:
    notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
    give_ids(notebook)  # by which a student's changes are carried over to a new version
    return notebook


def _page(
    assignment: Assignment | None, name: str, notebook: Any, due: Mapping[str, datetime | None]
) -> Page:
    if assignment is None:
        return Page(PurePosixPath(name), "", reading(notebook))
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells)
    own = (each for each in assignment.present_editions() if f"{each.notebook.name}.ipynb" == name)
    editions = [known for each in own for known in known_stamps(assignment, each)]
    path = PurePosixPath(assignment.name, name)
    return Page(
        path, assignment.name, reading(notebook), points, due.get(assignment.name), editions
    )


def _version(files: Files) -> str:
    hashes = (name.encode() + sha256(files[name]).digest() for name in sorted(files))
    return sha256(b"".join(hashes)).hexdigest()[:10]
