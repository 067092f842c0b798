"""citeproof as users get it: installed away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import SCRIPTS, Command

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([SCRIPTS / "uv", "--quiet", *arguments], check=True)


def from_wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def from_git(_):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [from_wheel, from_git])
def test_an_installed_citeproof_checks_a_claim_against_a_file(package, tmp_path):
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv(
        "pip",
        "install",
        "--python",
        tmp_path / "venv",
        "--no-sources",
        "--constraint",
        ROOT / "requirements.txt",
        package(tmp_path),
    )
    (tmp_path / "notes.md").write_text("# Ferries\n\nThe Skarn ferry carried 310 passengers in May.\n")
    citeproof = Command(tmp_path / "venv" / "bin" / "citeproof", CITEPROOF_HOME=tmp_path / "home")
    try:
        checked = citeproof("check", "The Skarn ferry had 310 passengers in May.", "--source", "notes.md", cwd=tmp_path)
    finally:
        citeproof("down")
    assert checked.out.startswith(" SUPPORTED ")
