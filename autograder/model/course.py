"""Where things are in a course folder."""

from dataclasses import dataclass
from pathlib import Path

from autograder.common.files import visible_files


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def nbgrader_config(self) -> Path:
        return self.root / "nbgrader_config.py"

    @property
    def chapters(self) -> Path:
        return self.root / "course"

    @property
    def reference(self) -> Path:
        """The instructor's own solutions, which hidden tests import."""
        return self.root / "reference"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def marker_links(self) -> Path:
        return self.root / "roster" / "markers" / "links.json"

    @property
    def term_reports(self) -> Path:
        return self.root / "reports"

    @property
    def students_zip(self) -> Path:
        return self.root / "release" / "students.zip"

    def reference_files(self) -> list[Path]:
        return [self.reference / path for path in visible_files(self.reference)]

    def student_folders(self) -> list[Path]:
        return list(self.root.glob("submitted/[!.]*"))

    def assignments(self) -> list[str]:
        return sorted({path.parent.name for path in self.root.glob("source/[!.]*/[!.]*.ipynb")})

    def students(self, assignment: str) -> list[str]:
        """Everyone who has a folder for this assignment under `submitted/`."""
        folders = (folder / assignment for folder in self.student_folders())
        return sorted(f.parent.name for f in folders if f.is_dir() or f.is_symlink())

    def notebooks(self, assignment: str) -> list[Path]:
        return sorted(self.source(assignment).glob("[!.]*.ipynb"))

    def misplaced_notebooks(self) -> list[str]:
        """Those in `source/` that are not directly in an assignment's folder."""
        notebooks = (p for p in visible_files(self.root / "source") if p.suffix == ".ipynb")
        return [f"source/{path.as_posix()}" for path in notebooks if len(path.parts) != 2]

    def supplies(self, assignment: str) -> list[Path]:
        """The files beside an assignment's notebooks, relative to its folder."""
        return [path for path in visible_files(self.source(assignment)) if path.suffix != ".ipynb"]

    def kept_file(self, digest: str) -> Path:
        """A data file as it was released, which an earlier edition may still need."""
        return self.root / "history" / digest

    def roster(self, assignment: str) -> Path:
        return self.root / "roster" / f"{assignment}.json"

    def source(self, assignment: str) -> Path:
        return self.root / "source" / assignment

    def release(self, assignment: str) -> Path:
        return self.root / "release" / assignment

    def handout(self, assignment: str) -> Path:
        return self.root / "release" / f"{assignment}.zip"

    def reports(self, assignment: str) -> Path:
        return self.term_reports / assignment

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment
