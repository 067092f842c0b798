"""An image holds only what its service lists, so an import that is not listed would fail only there."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from deploy.tools import ROOT

MEMBERS = {
    tomllib.loads(file.read_text())["project"]["name"]: file.parent
    for pattern in ("libs/*", "services/*", "cli")
    for file in ROOT.glob(f"{pattern}/pyproject.toml")
}
# Parts of a listed package that are released under another name.
PART_OF = {"starlette": "fastapi", "pydantic_core": "pydantic", "markupsafe": "jinja2"}


def listed(member, *, extras=False):
    project = tomllib.loads((MEMBERS[member] / "pyproject.toml").read_text())["project"]
    optional = [line for lines in project.get("optional-dependencies", {}).values() for line in lines] if extras else []
    return {canonicalize_name(Requirement(line).name) for line in project["dependencies"] + optional}


def brought(member):
    """Return a member's dependencies, including those of the workspace members that it depends on."""
    return listed(member).union(*(brought(name) for name in listed(member) if name in MEMBERS))


def imported(member):
    for file in (MEMBERS[member] / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.fixture(scope="module")
def providers():
    return packages_distributions()


@pytest.mark.parametrize("member", MEMBERS)
def test_a_member_lists_what_it_imports(member, providers):
    available = brought(member) | listed(member, extras=True) | {member}

    def packages_of(module):
        names = [module] if module.startswith("citeproof") else providers.get(module, [module])
        return {*map(canonicalize_name, names), PART_OF.get(module)}

    modules = set(imported(member)) - sys.stdlib_module_names
    assert {module for module in modules if not packages_of(module) & available} == set()


@pytest.mark.parametrize("member", [name for name in MEMBERS if MEMBERS[name].parent.name == "services"])
def test_a_service_brings_no_library_of_ours_that_it_does_not_import(member):
    ours = {canonicalize_name(module) for module in imported(member)} & set(MEMBERS)
    assert listed(member) & set(MEMBERS) == ours - {member}


def test_the_bundled_wheel_needs_exactly_what_its_members_do():
    def lines(folder):
        return set(tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"])

    members = set().union(*map(lines, MEMBERS.values()))
    assert lines(ROOT) == members - set(MEMBERS)
