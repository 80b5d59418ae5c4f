"""What the packages import: only what is declared, and each other in one direction."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from kmeans_grader import syntax
from tests.support import REPOSITORY

MAY_IMPORT = {
    "kmeans_course": set(),
    "kmeans_grader": set(),
    "solutions_lib": {"kmeans_course", "kmeans_grader"},
}


def canonical(name):
    return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_every_import_is_declared(package):
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    declared, providers = set(map(canonical, project["dependencies"])), packages_distributions()
    trees = [ast.parse(path.read_bytes()) for path in (REPOSITORY / package).rglob("*.py")]
    foreign = syntax.imported(trees) - sys.stdlib_module_names - {package}
    assert foreign & MAY_IMPORT.keys() == MAY_IMPORT[package]
    libraries = foreign - MAY_IMPORT.keys()
    assert [name for name in libraries if not declared & set(map(canonical, providers[name]))] == []


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("x = x + y", "x y"),
        ("x = 1\nprint(x)", "print"),
        ("x += 1", "x"),
        ("def f(a, b=c):\n    d = a\n    return d + e + f(b)", "c e"),
        ("[a + b for a in c]\na", "a b c"),
        ("for a in a: a", "a"),
        ("import a.b as c\nc, a", "a"),
        ("try: a\nexcept b as c: c", "a b"),
        ("lambda a: a + b", "b"),
    ],
)
def test_the_names_that_a_cell_takes_from_others(source, names):
    assert syntax.reads(syntax.statements(source)) == set(names.split())
