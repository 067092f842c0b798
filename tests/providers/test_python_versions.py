import re
import tomllib
from pathlib import Path

from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[2]


def test_the_docs_name_the_python_versions_that_the_package_allows():
    allowed = SpecifierSet(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"])
    first, *_, last = allowed.filter(f"3.{minor}" for minor in range(100))
    for file in ("README.md", "docs/getting-started.md", "Makefile"):
        assert set(re.findall(r"Python 3\.\d+ \w+ [\w.]*\w", (ROOT / file).read_text())) == {
            f"Python {first} to {last}"
        }
