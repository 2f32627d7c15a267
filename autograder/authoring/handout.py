"""What goes into the zips that students get."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder.authoring import guide
from autograder.authoring.exercises import headings
from autograder.authoring.finder_cell import with_finder_cell
from autograder.authoring.library import LIBRARY_ZIP, library, library_zip
from autograder.authoring.template import template_folder
from autograder.authoring.withholding import going_out
from autograder.common.errors import CourseError
from autograder.common.files import Files, decode, inside, visible_files
from autograder.model.course import Course
from autograder.model.settings import read_settings


def listed_sets(course: Course) -> list[str]:
    """Those under `[handout]`, or else those that the students' guide lists."""
    listed = read_settings(course).handout
    names = guide.sets_in(_read_guide(course)) if listed is None else listed
    return [name for name in names if name in course.assignments()]


def listed_chapters(course: Course) -> list[str]:
    """Their file names, in order: those under `[handout]`, or else the guide's and the course's."""
    names = read_settings(course).chapters
    if names is None:
        own = sorted(path.name for path in Course(template_folder()).chapters.glob("*.ipynb"))
        names = (*guide.chapters_in(_read_guide(course)), *own)
    return [name for name in dict.fromkeys(names) if (course.chapters / name).is_file()]


def _read_guide(course: Course) -> str:
    path = course.chapters / guide.GUIDE
    return decode(path.read_bytes(), f"course/{guide.GUIDE}")[0] if path.is_file() else ""


class Handouts:
    def __init__(self, course: Course) -> None:
        self._folder, self._settings = course.chapters, read_settings(course)
        self._guide = _read_guide(course)
        self.listed, self.chapters = listed_sets(course), listed_chapters(course)
        # In a clone, the library is here too.
        self.in_folder = [p for p in visible_files(self._folder) if p.parts[0] != "bayeslab"]

    def whole_course(self, sets: Mapping[str, Files]) -> Files:
        """The listed chapters, and those of `sets` that are listed."""
        return self._of(self.chapters, {name: sets[name] for name in self.listed if name in sets})

    def one_set(self, name: str, files: Files) -> Files:
        """Laid out like the whole course, so that each week's can be unzipped into one folder."""
        own = guide.chapters_in(self._guide, name)
        return self._of([each for each in self.chapters if each in own], {name: files})

    def _of(self, chapters: Sequence[str], sets: Mapping[str, Files]) -> Files:
        files = library() | {LIBRARY_ZIP: library_zip()}
        for name, own in sets.items():
            files |= inside(name, own)
        present, titles, texts = {*chapters, *files}, {}, []
        for name in chapters:
            notebook = self._chapter(name, present)
            prose = (c["source"] for c in notebook["cells"] if c["cell_type"] == "markdown")
            titles[name] = next((h.title for text in prose for h in headings(text)), name)
            texts += [cell["source"] for cell in notebook["cells"]]
            files[name] = with_finder_cell(json.dumps(notebook).encode(), self._settings.site_url)
        if self._guide:
            is_on_site = sets.keys() <= set(self.listed)
            fitted = guide.fitted(self._guide, titles, files, self._settings.site_url, is_on_site)
            files[guide.GUIDE] = fitted.encode()
            texts.append(fitted)
        others = [path for path in self.in_folder if path.suffix != ".ipynb"]
        listed = [*self._settings.files_in("course"), "requirements.txt"]
        named = sorted(going_out(self._folder, others, texts, listed))
        return {path.as_posix(): (self._folder / path).read_bytes() for path in named} | files

    def _chapter(self, name: str, present: set[str]) -> Any:
        """The notebook, without its links to those that are not `present`."""
        try:
            notebook = json.loads((self._folder / name).read_bytes())
            for cell in notebook["cells"]:
                cell["source"] = "".join(cell["source"])
                if cell["cell_type"] == "markdown":
                    cell["source"] = guide.unlinked(cell["source"], present, Path(name).parent)
        except ValueError, KeyError, TypeError:
            raise CourseError(
                f"course/{name} is not a readable notebook. Save it again in JupyterLab."
            ) from None
        return notebook
