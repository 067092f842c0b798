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
BUNDLED_EXTRAS = ("inference", "readers")
# Parts of a listed package that are released under another name.
PART_OF = {"starlette": "fastapi", "pydantic_core": "pydantic", "markupsafe": "jinja2"}


def requirements(member, extras=()):
    """Return a member's requirements, with those of the given extras."""
    project = tomllib.loads((MEMBERS[member] / "pyproject.toml").read_text())["project"]
    optional = project.get("optional-dependencies", {})
    return project["dependencies"] + [line for extra in extras for line in optional.get(extra, ())]


def listed(member, extras=()):
    return {canonicalize_name(Requirement(line).name) for line in requirements(member, extras)}


def brought(member, extras=()):
    """Return a member's dependencies, including those of the workspace members that it depends on."""
    ours = [each for each in map(Requirement, requirements(member, extras)) if each.name in MEMBERS]
    return listed(member, extras).union(*(brought(each.name, each.extras) for each in ours))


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
    available = brought(member, (*BUNDLED_EXTRAS, "ocr")) | {member}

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
    members = {line for member in MEMBERS for line in requirements(member, BUNDLED_EXTRAS)}
    bundled = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(bundled) == {line for line in members if Requirement(line).name not in MEMBERS}
