"""A virtual environment for each peer (a tool that citeproof is compared with), made once in the user's cache."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

REQUIREMENTS = {
    "dbos": ["dbos>=3.9,<4"],
    "pdfplumber": ["pdfplumber>=0.11,<0.12"],
    "transformers": ["torch==2.13.0", "transformers", "sentencepiece", "protobuf"],
    "paperqa": ["torch==2.13.0", "paper-qa[local]", "fhlmi==0.45.0", "litellm<1.101"],
    "gpt_researcher": ["gpt-researcher>=0.15,<0.16"],
}


def python_of(peer):
    wanted = REQUIREMENTS[peer]
    folder = user_cache_path("citeproof") / "peers" / f"{peer}-{hashlib.sha256(str(wanted).encode()).hexdigest()[:8]}"
    if not (folder / "installed").exists():
        print(f"Installing {peer}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", folder / "bin" / "python"]
        subprocess.run([*install, *wanted], check=True, stdout=sys.stderr, cwd=folder)
        (folder / "installed").touch()
    return folder / "bin" / "python"


def run_peer(peer, task, script=None, **environment):
    """Give the peer's script a task as JSON, and read the JSON on its last line."""
    script = Path(__file__).parent / "peers" / f"{script or f'with_{peer}'}.py"
    ran = subprocess.run(
        [python_of(peer), script],
        input=json.dumps(task),
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(ran.stdout.splitlines()[-1])
