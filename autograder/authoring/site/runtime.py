"""JupyterLite and the Python packages that it needs, copied from this installation.

`jupyter lite build` would also take in every other extension installed here, such as nbgrader's,
and leave each student's browser to fetch ipywidgets from a package index.
"""

import json
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

from autograder.common.errors import CourseError
from autograder.common.files import Files, files_in, inside, package_folder

_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_WIDGETS = "@jupyter-widgets/jupyterlab-manager"


@dataclass(frozen=True)
class Runtime:
    app: Files  # JupyterLite's Notebook application
    packages: Files  # for Python's site-packages, beyond what Pyodide's distribution has
    extensions: list[dict[str, Any]]  # as JupyterLite's `federated_extensions`
    kernel_worker: str  # in `app`
    pyodide_url: str = PYODIDE_CDN_URL


@cache
def runtime() -> Runtime:
    app, extensions, schemas = dict(_application()), [], []
    for name in (_KERNEL, _WIDGETS):
        files = _extension(name)
        package = json.loads(files["package.json"])
        extensions.append({"name": name, **package["jupyterlab"]["_build"]})
        schemas += [
            {"id": f"{name}:{Path(path).stem}", "schema": json.loads(content), "raw": "{}"}
            for path, content in files.items()
            if path.startswith("schemas/") and path.endswith(".json")
        ]
        app |= inside(f"extensions/{name}", files)
    app["build/schemas/all_federated.json"] = json.dumps(schemas).encode()
    for name, data in (("en", {}), ("all", {"en": {"displayName": "English"}})):
        app[f"api/translations/{name}.json"] = json.dumps({"data": data}).encode()
    packages = dict(_installed("comm")) | dict(_installed("ipywidgets"))
    for path, content in app.items():
        if path.endswith(".whl") and "widgetsnbextension" not in path:
            with zipfile.ZipFile(BytesIO(content)) as wheel:
                packages |= {name: wheel.read(name) for name in wheel.namelist()}
    return Runtime(
        {path: content for path, content in app.items() if not path.endswith(".map")},
        packages,
        extensions,
        next(path for path in app if Path(path).match("comlink.worker.*.js")),
    )


def _application() -> Iterator[tuple[str, bytes]]:
    with tarfile.open(next(package_folder("jupyterlite_core").glob("*.tgz"))) as archive:
        for member in archive:
            name = member.name.removeprefix("package/")
            wanted = name.startswith("build/") and not name.endswith(".map")
            if wanted and (file := archive.extractfile(member)):
                yield name, file.read()


def _extension(name: str) -> Files:
    for folder in map(Path, jupyter_path("labextensions", name)):
        if folder.is_dir():
            return files_in(folder)
    raise CourseError(f"Jupyter's extension {name} is missing. Install bayes-course again.")


def _installed(name: str) -> Iterator[tuple[str, bytes]]:
    """A pure Python package, with the metadata by which `%pip` knows that it is there."""
    for path in distribution(name).files or ():
        if (path.suffix == ".py" and "tests" not in path.parts) or path.name == "METADATA":
            yield path.as_posix(), path.read_binary()
