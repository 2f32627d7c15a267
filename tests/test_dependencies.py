"""What we import is declared, and the tested versions are ones that the declarations allow."""

import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.common.python_code import imported_packages
from tests.support.notebooks import ROOT


def by_name(lines):
    return {canonicalize_name(each.name): each for each in map(Requirement, lines)}


DECLARED = by_name(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])


def test_every_installed_package_that_we_import_is_declared():
    files = [*ROOT.glob("autograder/**/*.py"), *ROOT.glob("course/bayeslab/**/*.py")]
    imported = {name for path in files for name in imported_packages(path.read_text("utf-8"))}
    providers = packages_distributions()
    libraries = imported - sys.stdlib_module_names - {"autograder", "bayeslab"}
    needed = {canonicalize_name(each) for name in libraries for each in providers.get(name, ())}
    assert "nbgrader" in needed
    assert needed <= DECLARED.keys()


def test_each_dependency_has_one_tested_version_and_no_address():
    tested = by_name((ROOT / "constraints.txt").read_text().splitlines())
    assert not [name for name, each in tested.items() if each.url]
    for name, declared in DECLARED.items():
        (pin,) = tested[name].specifier
        is_for_intel_mac = declared.marker and "darwin" in str(declared.marker)
        assert is_for_intel_mac or declared.specifier.contains(pin.version, prereleases=True), name
