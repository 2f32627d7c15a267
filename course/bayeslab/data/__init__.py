"""The library's data files."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

_TUMOURS = "tumours.csv"
_MEASURED = (
    *("radius", "texture", "perimeter", "area", "smoothness", "compactness", "concavity"),
    *("concave points", "symmetry", "fractal dimension"),
)


def tumours_table() -> str:
    """As CSV: 1 for malignant or 0, then the measurements.

    Students' copies of the library have the file. An instructor's takes it from scikit-learn.
    """
    if (file := files(__name__) / _TUMOURS).is_file():
        return file.read_text(encoding="utf-8")
    # Its file is read directly, since importing scikit-learn would take longer than a whole build.
    if not ((sklearn := find_spec("sklearn")) and sklearn.origin):
        raise ModuleNotFoundError("The lab's data comes from scikit-learn.", name="sklearn")
    theirs = Path(sklearn.origin).parent / "datasets" / "data" / "breast_cancer.csv"
    rows = (line.split(",") for line in theirs.read_text(encoding="utf-8").splitlines()[1:])
    table = [[1 - int(is_benign), *map(float, values)] for *values, is_benign in rows]
    names = [
        form.format(each) for form in ("mean {}", "{} error", "worst {}") for each in _MEASURED
    ]
    lines = [",".join(["malignant", *names]), *(",".join(map(str, row)) for row in table)]
    return "\n".join(lines) + "\n"


def generated_files() -> dict[str, bytes]:
    """What `bayes-course build` adds to this folder for students."""
    return {_TUMOURS: tumours_table().encode()}
