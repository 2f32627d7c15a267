"""Python environments of their own, as an instructor would make them."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

LIBRARIES = Path(sysconfig.get_path("purelib"))


def python_for_everyone():
    """An interpreter that can load our libraries, and that is not in root's home."""
    for python in (Path(sys.executable).resolve(), Path(f"/usr/bin/{LIBRARIES.parent.name}")):
        if python.exists() and all(p.stat().st_mode & 0o001 for p in python.parents):
            return python
    return None


def make_venv(python, venv):
    """A real environment whose libraries are links to ours, which spares a download."""
    subprocess.run([python, "-m", "venv", "--without-pip", venv], check=True)
    packages = next(venv.glob("lib/python*/site-packages"))

    def link(source, target):
        try:
            os.link(source, target)
        except OSError:
            shutil.copy2(source, target)

    ours, unused = ("*bayes*course*", "autograder", "bayeslab"), ("playwright", "mypy*", "*.pyi")
    left = shutil.ignore_patterns(*ours, *unused, "tests")
    shutil.copytree(LIBRARIES, packages, ignore=left, copy_function=link, dirs_exist_ok=True)
    return packages
