"""Writes the deployment files that follow from the code, and checks all of them."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
