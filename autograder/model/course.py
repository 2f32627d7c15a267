"""Where things are in a course folder."""

from dataclasses import dataclass
from pathlib import Path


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

    def assignments(self) -> list[str]:
        return sorted({path.parent.name for path in self.root.glob("source/[!.]*/[!.]*.ipynb")})

    def students(self, assignment: str) -> list[str]:
        """Everyone who has a folder for this assignment under `submitted/`."""
        folders = (folder / assignment for folder in self.root.glob("submitted/[!.]*"))
        return sorted(f.parent.name for f in folders if f.is_dir() or f.is_symlink())

    def notebooks(self, assignment: str) -> list[Path]:
        return sorted(self.source(assignment).glob("[!.]*.ipynb"))

    def supplies(self, assignment: str) -> list[Path]:
        """The files that go out beside an assignment's notebooks, relative to its folder."""
        folder = self.source(assignment)
        files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        return sorted(
            path
            for path in files
            if path.suffix != ".ipynb"
            and not any(part.startswith((".", "__pycache__")) for part in path.parts)
        )

    def source(self, assignment: str) -> Path:
        return self.root / "source" / assignment

    def release(self, assignment: str) -> Path:
        return self.root / "release" / assignment

    def reports(self, assignment: str) -> Path:
        return self.root / "reports" / assignment

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment
