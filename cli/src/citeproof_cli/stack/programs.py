"""Finds PostgreSQL and nats-server: installed ones first, then conda-forge's, then Debian's."""

import asyncio
import os
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from citeproof_cli.stack import StackError

OLDEST_POSTGRES = 15
_SYSTEM_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql@*/bin")
Say = Callable[[str], None]


def postgres_folder(major: int | None, say: Say) -> Path:
    """Return the folder of PostgreSQL's programs, downloading them if needed.

    Pass `major` for an existing data folder, which needs the version that created it.
    """
    if folder := find_postgres(major):
        return folder
    wanted = f"postgresql={major}" if major else f"postgresql>={OLDEST_POSTGRES}"
    return _download("PostgreSQL", "postgres", say, lambda prefix: _from_conda(wanted, prefix)).parent


def find_postgres(major: int | None) -> Path | None:
    for program in _installed_postgres():
        found = _major(program)
        if (program.parent / "initdb").exists() and (found == major if major else found >= OLDEST_POSTGRES):
            return program.parent
    return None


def nats_server(say: Say) -> Path:
    return find_nats() or find_or_download("nats-server", say, conda="nats-server", debian=["nats-server"])


def find_nats() -> Path | None:
    installed = shutil.which("nats-server", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    return Path(installed) if installed else _cached("nats-server")


def _cached(program: str) -> Path | None:
    return next(map(_require_trusted, _cache().glob(f"{program}-*/bin/{program}")), None)


def find_or_download(program: str, say: Say, *, conda: str = "", debian: Sequence[str] = ()) -> Path:
    """Return a program from the cache, or download it from the first listed package that works."""
    sources = [partial(_from_conda, conda)] if conda else []
    sources += [partial(_from_debian, package, program) for package in debian]
    return _cached(program) or _download(program, program, say, *sources)


def _installed_postgres() -> Iterator[Path]:
    if on_path := shutil.which("postgres"):
        yield Path(on_path).resolve()
    for pattern in _SYSTEM_FOLDERS:
        yield from sorted(Path("/").glob(f"{pattern}/postgres"), reverse=True)
    yield from map(_require_trusted, sorted(_cache().glob("postgres-*/bin/postgres")))


def _major(postgres: Path) -> int:
    """Return the major version, parsed from output such as `postgres (PostgreSQL) 15.4`."""
    words = subprocess.run([postgres, "--version"], capture_output=True, text=True, check=False).stdout.split()
    major = words[2].partition(".")[0] if len(words) > 2 else ""
    return int(major) if major.isdigit() else 0


def _cache() -> Path:
    """Return the folder for downloaded programs. As root, use one that `nobody`, who runs PostgreSQL, can read."""
    if os.geteuid() == 0:
        return Path("/var/cache/citeproof/programs")
    return Path(os.environ.get("CITEPROOF_CACHE") or user_cache_path("citeproof")).absolute() / "programs"


def _require_trusted(program: Path) -> Path:
    """Return the program, or raise if another user could replace it."""
    for path in (program.resolve(), *program.resolve().parents):
        found = path.stat()
        shared = found.st_mode & stat.S_IWOTH or (found.st_mode & stat.S_IWGRP and found.st_gid != os.getegid())
        if found.st_uid not in (0, os.geteuid()) or (shared and not found.st_mode & stat.S_ISVTX):
            raise StackError(f"will not run {program}: other users can write to {path}")
    return program


def _download(title: str, program: str, say: Say, *sources: Callable[[Path], None]) -> Path:
    """Install under a temporary name and then rename, so that an interrupted download is never used."""
    say(f"Downloading {title} (once)")
    mask = os.umask(0o022)
    causes = []
    try:
        _cache().mkdir(parents=True, exist_ok=True)
        with FileLock(_cache() / "lock"):
            for source in sources:
                prefix = _cache() / f"{program}-{os.urandom(4).hex()}"
                try:
                    source(prefix)
                    return _require_trusted(_scratch(prefix).rename(prefix) / "bin" / program)
                except Exception as error:
                    causes.append(str(getattr(error, "stderr", None) or error).strip().splitlines()[0])
                    shutil.rmtree(_scratch(prefix), ignore_errors=True)
    finally:
        os.umask(mask)
    raise StackError(
        f"{title} is not installed and could not be downloaded ({'; '.join(causes)}). "
        f"Connect to the network once, or install `{program}` with your package manager."
    )


def _scratch(prefix: Path) -> Path:
    return prefix.with_name(f"unfinished-{prefix.name}")


def _from_conda(package: str, prefix: Path) -> None:
    import rattler

    async def install(cache: Path) -> None:
        gateway = rattler.Gateway(cache_dir=cache / "index")
        records = await rattler.solve(
            ["conda-forge"], [package], gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(
            records, _scratch(prefix), cache / "packages", alternative_target_prefix=prefix, show_progress=False
        )

    with tempfile.TemporaryDirectory(dir=_cache()) as cache:
        asyncio.run(install(Path(cache)))


def _from_debian(package: str, program: str, prefix: Path) -> None:
    """Unpack a program from a Debian package. It installs nothing and uses its own package lists, so needs no root."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "lists" / "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
        for command in ([*apt, "update"], [*apt, "download", package]):
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        archive = next(Path(folder).glob("*.deb"))
        subprocess.run(["dpkg", "-x", archive, f"{folder}/root"], check=True, capture_output=True, text=True)
        (_scratch(prefix) / "bin").mkdir(parents=True)
        shutil.copy(next(Path(folder).glob(f"root/usr/*bin/{program}")), _scratch(prefix) / "bin")
