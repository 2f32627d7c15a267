"""What goes into the zips that students get."""

from collections.abc import Iterable, Mapping

from autograder.authoring import guide
from autograder.authoring.finder_cell import with_finder_cell
from autograder.authoring.library import LIBRARY_ZIP, library, library_zip
from autograder.common.errors import CourseError
from autograder.common.files import Files, decode, files_in, inside
from autograder.model.course import Course
from autograder.model.settings import read_settings


def listed_sets(course: Course) -> list[str]:
    """Those under `[handout]`, or else those that the students' guide lists."""
    listed = read_settings(course).handout
    names = guide.sets_in(_read_guide(course)) if listed is None else listed
    return [name for name in names if name in course.assignments()]


def _read_guide(course: Course) -> str:
    path = course.chapters / guide.GUIDE
    return decode(path.read_bytes(), f"course/{guide.GUIDE}")[0] if path.is_file() else ""


class Handouts:
    def __init__(self, course: Course, site_url: str | None) -> None:
        self._site_url = site_url
        own = files_in(course.chapters)
        self._guide = _read_guide(course)
        self._chapters = {
            name: self._chapter(name, content)
            for name, content in own.items()
            if name.endswith(".ipynb")
        }
        rest = {name: content for name, content in own.items() if name not in self._chapters}
        self._shared = rest | library() | {LIBRARY_ZIP: library_zip()}
        self.listed = listed_sets(course)

    def whole_course(self, sets: Mapping[str, Files]) -> Files:
        """Every chapter, and those of `sets` that are listed."""
        return self._of(self._chapters, {name: sets[name] for name in self.listed if name in sets})

    def one_set(self, name: str, files: Files) -> Files:
        """Laid out like the whole course, so that each week's can be unzipped into one folder."""
        return self._of(guide.chapters_for(self._guide, name), {name: files})

    def _of(self, chapters: Iterable[str], sets: Mapping[str, Files]) -> Files:
        files = {name: self._chapters[name] for name in chapters if name in self._chapters}
        files |= self._shared
        for name, own in sets.items():
            files |= inside(name, own)
        if self._guide:
            is_on_site = sets.keys() <= set(self.listed)
            fitted = guide.fitted(self._guide, files, self._site_url, is_on_site)
            files[guide.GUIDE] = fitted.encode()
        return files

    def _chapter(self, name: str, content: bytes) -> bytes:
        try:
            return with_finder_cell(content, self._site_url)
        except (ValueError, KeyError, TypeError):
            raise CourseError(f"course/{name} is not a readable notebook. Save it again.") from None
