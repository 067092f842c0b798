"""PgBouncer in transaction mode, in front of a test's database."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import make_url

from citeproof_cli.stack.servers import free_port
from tests.support.waiting import until


@contextmanager
def pooled(database_url):
    if not (program := shutil.which("pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))):
        pytest.skip("needs pgbouncer")
    url, port = make_url(database_url), free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "users").write_text(f'"{url.username}" "{url.password}"\n')
        (folder / "ini").write_text(
            f"[databases]\n* = host={url.host} port={url.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\npool_mode = transaction\n"
            f"default_pool_size = 3\nauth_type = scram-sha-256\nauth_file = {folder / 'users'}\n"
        )
        # It refuses to run as root.
        user = ["--user", "nobody"] if os.geteuid() == 0 else []
        if user:
            shutil.chown(folder, "nobody")
        with subprocess.Popen([program, "--quiet", *user, folder / "ini"]) as process:
            try:
                until(lambda: _listening(port))
                yield url.set(port=port).render_as_string(hide_password=False)
            finally:
                process.kill()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
