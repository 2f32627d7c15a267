"""`bayeslab` as students get it."""

from functools import cache

from autograder.common.files import Files, files_in, inside, package_folder, zipped
lazy from bayeslab.data import generated_files

LIBRARY_ZIP = "bayeslab.zip"


@cache
def _contents() -> Files:

    return files_in(package_folder("bayeslab")) | inside("data", generated_files())


def library() -> Files:
    """A copy goes beside each notebook, because nbgrader's exchange ships only that folder."""
    return inside("bayeslab", _contents())


def library_zip() -> bytes:
    return zipped(library().items())
