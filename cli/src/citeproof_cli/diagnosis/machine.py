"""Checks that this machine can run the local stack: its folder, disk space, programs and models."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from citeproof_cli.diagnosis.diagnostics import Diagnostic, fault, ok, warning
from citeproof_cli.stack import StackError, programs
from citeproof_cli.stack.home import Home, fingerprint
from citeproof_cli.stack.servers import Postgres
from citeproof_models.local import store
from citeproof_models.local.catalog import Role, model_for

_MIN_FREE_GB = 3


def check(home: Home) -> Iterator[Diagnostic]:
    folder = next(path for path in (home.path, *home.path.parents) if path.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        yield fault("local stack", f"{folder} is not a folder that you can write to; set CITEPROOF_HOME")
        return
    if (free := shutil.disk_usage(folder).free / 1e9) < _MIN_FREE_GB:
        yield warning("disk", f"only {free:.1f} GB are free in {folder}")
    try:
        yield _program("PostgreSQL", programs.find_postgres(Postgres.major(home.path / "postgres")))
        yield _program("NATS", programs.find_nats())
    except StackError as error:
        yield fault("programs", str(error))
    stack = home.state() if home.state_file.exists() else None
    if stack is None:
        yield ok("local stack", f"not running; any command starts it in {home.path}")
    elif stack.fingerprint != fingerprint():
        yield warning("local stack", "it runs with other settings or an older version; the next run restarts it")
    else:
        yield ok("local stack", f"running as process {stack.pid}; its log is {home.log}")


def _program(title: str, found: Path | None) -> Diagnostic:
    if found:
        return ok("programs", f"{title} is {found}")
    return warning("programs", f"{title} is not installed yet; the first command downloads it")


def models() -> Iterator[Diagnostic]:
    # An operator's own judge also stands in for the large one, and is reported once.
    roles = [role for role in Role if role is not Role.LARGE_JUDGE or model_for(role) != model_for(Role.JUDGE)]
    missing = [role for role in roles if not store.is_ready(role)]
    damaged = [role for role in roles if store.is_damaged(role)]
    for role in damaged:
        rebuild = f"`python -m citeproof_models.local {role}` rebuilds it, and so does its next use"
        yield fault("local models", f"the cached {role} model fails its checksum; {rebuild}")
    lost = [
        role for role in missing if (name := model_for(role).name).startswith(("/", ".")) and not Path(name).is_dir()
    ]
    for role in lost:
        yield fault("local models", f"{role.setting}: there is no folder {model_for(role).name}")
    if later := [role for role in missing if role not in lost]:
        yield ok("local models", f"fetched from huggingface.co when first needed: {', '.join(later)}")
    elif not lost and not damaged:
        yield ok("local models", "all are in the cache")
