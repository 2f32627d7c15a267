"""What comes with a notebook: its time, and the student's own files."""

from pathlib import Path, PurePosixPath

from autograder.common.archive import MB, ArchiveError, Entry
from autograder.model.exchange import TIMESTAMP, parse_timestamp
from autograder.model.results import Note
from autograder.submission.files import HandedIn

MAX_OWN_FILES = 500
MAX_OWN_BYTES = 100 * MB


def read_timestamp(handed_in: HandedIn) -> tuple[str | None, list[Note]]:
    text = handed_in.exchange_files().get(TIMESTAMP, b"")
    try:
        return (parse_timestamp(text) if text.strip() else None), []
    except ValueError, OverflowError:
        return None, [Note(f"{TIMESTAMP} does not hold a time, so lateness is unknown.", True)]


def files_beside(notebook: str, files: list[Entry], notes: list[Note]) -> dict[Path, bytes]:
    """The student's own modules, notebooks and data, which their code may need."""
    folder = PurePosixPath(notebook).parent
    beside = {
        name: file
        for file in files
        if (path := PurePosixPath(file.name)).is_relative_to(folder)
        and (name := Path(path.relative_to(folder))).parts
        and name.parts[0] != "bayeslab"
        and not file.refusal
        and file.name not in (TIMESTAMP, notebook)
        and not file.name.lower().endswith((".pdf", ".html"))
    }
    # Other notebooks are mostly copies of this one, and only `%run` needs them.
    notebooks = [name for name in beside if name.suffix.lower() == ".ipynb"]
    if notebooks and not any(file.name == notebook and b"%run" in file.read() for file in files):
        beside = {name: file for name, file in beside.items() if name not in notebooks}
    if len(beside) > MAX_OWN_FILES or sum(file.size for file in beside.values()) > MAX_OWN_BYTES:
        text = f"over the limit of {MAX_OWN_FILES} files or {MAX_OWN_BYTES // MB} MB"
        notes.append(Note(f"The files beside the notebook are {text}, and were left out.", True))
        return {}
    contents = {}
    for name, file in beside.items():
        try:
            contents[name] = file.read()
        except ArchiveError as error:
            notes.append(Note(str(error), attention=True))
    return contents
