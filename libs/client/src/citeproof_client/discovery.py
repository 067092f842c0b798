"""Discovery of the API's URL and key, when the caller gives none."""

import os
import shutil
import subprocess
import sysconfig

from citeproof_contracts.errors import CiteproofError, Code


def deployment() -> tuple[str, str] | None:
    """Return the URL and key from the environment, or None if `CITEPROOF_URL` is not set."""
    url, api_key = (os.environ.get(f"CITEPROOF_{name}", "").strip() for name in ("URL", "API_KEY"))
    return (url, api_key) if url else None


def local_stack() -> tuple[str, str]:
    """Return the local stack's URL and key, starting it if needed."""
    command = shutil.which("citeproof", path=os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]))
    if command is None:
        message = "set CITEPROOF_URL and CITEPROOF_API_KEY, or install the `citeproof` command to use a local stack"
        raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, message)
    asked = subprocess.run([command, "env"], capture_output=True, text=True, check=False)
    if asked.returncode:
        raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, asked.stderr.strip())
    found = dict(line.split("=", 1) for line in asked.stdout.splitlines())
    return found["CITEPROOF_URL"], found["CITEPROOF_API_KEY"]
