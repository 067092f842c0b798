"""The `citeproof` command, as a user runs it."""

import json
import os
import subprocess
import sysconfig
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from citeproof_cli.stack.home import Home
from citeproof_client import Client

SCRIPTS = Path(sysconfig.get_path("scripts"))


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.rows
        return only


class Command:
    """`citeproof("check", claim, "--json")`. It must exit with `code`, unless that is None."""

    def __init__(self, program=SCRIPTS / "citeproof", **environment):
        self.program = program
        self.environment = {**os.environ, **{name: str(value) for name, value in environment.items()}}

    def __call__(self, *arguments, code=0, cwd=None, stdin=None, env=None):
        ran = subprocess.run(
            [self.program, *map(str, arguments)],
            env={**self.environment, **(env or {})},
            cwd=cwd,
            input=(stdin or "").encode(),
            capture_output=True,
            check=False,
        )
        result = Result(ran.returncode, ran.stdout.decode(), ran.stderr.decode())
        assert code in (None, result.code), result
        return result

    @cached_property
    def variables(self):
        return self("env", "--json").json

    @property
    def database_url(self):
        return Home(Path(self.environment["CITEPROOF_HOME"])).state().database_url

    @cached_property
    def client(self):
        return Client(self.variables["CITEPROOF_URL"], self.variables["CITEPROOF_API_KEY"])
