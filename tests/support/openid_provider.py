"""A real OpenID Connect provider on loopback: Glewlwyd, from Debian's packages, unpacked and not installed."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from filelock import FileLock
from platformdirs import user_cache_path

from citeproof_cli.stack.servers import free_port
from tests.support.waiting import until

CLIENT_ID, CLIENT_SECRET, PASSWORD = "citeproof", "client-secret", "correct horse battery"
_CONFIGURATION = """
port={port}
bind_address="127.0.0.1"
external_url="http://127.0.0.1:{port}"
login_url="login.html"
api_prefix="api"
static_files_path="{folder}/pages/"
static_files_mime_types=({{extension=".html"; mime_type="text/html"}})
log_mode="console"
log_level="INFO"
cookie_secure=0
session_key="PROVIDER_SESSION"
admin_scope="g_admin"
profile_scope="g_profile"
user_module_path="{modules}/user"
client_module_path="{modules}/client"
user_auth_scheme_module_path="{modules}/scheme"
plugin_module_path="{modules}/plugin"
hash_algorithm="SHA512"
database={{type="sqlite3"; path="{database}"}};
"""


def _unpacked():
    """Return the folder that holds Glewlwyd and the libraries that this machine lacks. It is downloaded once."""
    root = user_cache_path("citeproof") / "tests" / "glewlwyd"
    root.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(root.with_suffix(".lock")):
        return root if root.exists() else _download(root)


def _download(root):
    if not shutil.which("apt-get"):
        pytest.skip("needs Debian's or Ubuntu's packages")
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        for name in ("lists", "archives"):
            Path(folder, name, "partial").mkdir(parents=True)
        options = f"Dir::State::lists={folder}/lists", f"Dir::Cache={folder}", "Debug::NoLocking=1"
        apt = ["apt-get", "-qq", *(part for option in options for part in ("-o", option))]
        download = "install --download-only --reinstall --no-install-recommends glewlwyd dbconfig-no-thanks"
        for command in ("update", download):
            subprocess.run([*apt, *command.split()], check=True, capture_output=True)
        for archive in Path(folder, "archives").glob("*.deb"):
            subprocess.run(["dpkg", "-x", archive, f"{folder}/root"], check=True)
        return Path(folder, "root").rename(root)


class OpenIdProvider:
    def __init__(self, folder):
        root, port, database = _unpacked(), free_port(), folder / "provider.db"
        self.url = f"http://127.0.0.1:{port}"
        self.issuer = f"{self.url}/api/oidc"
        _create_database(database, root)
        settings = _CONFIGURATION.format(port=port, modules=root / "usr/lib/glewlwyd", database=database, folder=folder)
        # `sign_in` takes the place of the provider's own page, which is a large script.
        (folder / "pages").mkdir()
        (folder / "pages/login.html").write_text("<title>Sign in</title>")
        (folder / "provider.conf").write_text(settings)
        with (folder / "provider.log").open("w") as log:
            self._process = subprocess.Popen(
                [root / "usr/bin/glewlwyd", "--config-file", folder / "provider.conf"],
                env={"LD_LIBRARY_PATH": os.pathsep.join(map(str, root.glob("usr/lib/*-linux-*")))},
                stdout=log,
                stderr=log,
            )
        self._admin = httpx.Client(base_url=f"{self.url}/api", trust_env=False, timeout=60)

    def __enter__(self):
        try:
            until(self._signed_in_as_admin)
            self._call("POST", "/mod/plugin/", module="oidc", name="oidc", parameters=_oidc_settings(self.issuer))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def settings(self, origin):
        """Register citeproof at `origin` as a client, and return the variables that point it here."""
        self._admin.delete(f"/client/{CLIENT_ID}")
        self._call(
            "POST",
            "/client/",
            client_id=CLIENT_ID,
            confidential=True,
            client_secret=CLIENT_SECRET,
            redirect_uri=[f"{origin}/sign-in/callback"],
            authorization_type=["code"],
            token_endpoint_auth_method=["client_secret_basic"],
            scope=[],
            enabled=True,
        )
        return {
            "CITEPROOF_OIDC_ISSUER": self.issuer,
            "CITEPROOF_OIDC_CLIENT_ID": CLIENT_ID,
            "CITEPROOF_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "CITEPROOF_OIDC_ROLES": "acme:viewer=staff,acme:admin=CN=Leads,OU=Groups,acme:member=research",
        }

    def set_user(self, username, email, *groups):
        fields = {"username": username, "email": email, "groups": groups, "scope": ["openid"], "enabled": True}
        if self._admin.get(f"/user/{username}").is_success:
            self._call("PUT", f"/user/{username}", **fields)
        else:
            self._call("POST", "/user/", password=PASSWORD, **fields)

    def sign_in(self, username, url):
        """Do what the provider's own page does at `url`, and return the address to which it sends the browser back."""
        with httpx.Client(base_url=f"{self.url}/api", trust_env=False, timeout=60) as http:
            login = url if "login.html" in url else http.get(url).headers["location"]
            http.post("/auth/", json={"username": username, "password": PASSWORD}).raise_for_status()
            http.put(f"/auth/grant/{CLIENT_ID}/", json={"scope": "openid"}).raise_for_status()
            (onward,) = parse_qs(urlsplit(login).query)["callback_url"]
            return http.get(f"{onward}&g_continue").headers["location"]

    def _signed_in_as_admin(self):
        assert self._process.poll() is None, "the provider stopped; see provider.log"
        with suppress(httpx.TransportError):
            # The account that the package's own database script creates.
            return self._admin.post("/auth/", json={"username": "admin", "password": "password"}).is_success

    def _call(self, method, path, **body):
        answer = self._admin.request(method, path, json=body)
        assert answer.is_success, answer.text


def _create_database(path, root):
    """Create the provider's tables, with a `groups` property for users and a cheap password hash."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.executescript((root / "usr/share/dbconfig-common/data/glewlwyd/install/sqlite3").read_text())
        groups = {"groups": {"multiple": True, "read": True, "write": True}}
        parameters = {"use-glewlwyd-connection": True, "pbkdf2-iterations": 1000, "data-format": groups}
        database.execute("UPDATE g_user_module_instance SET gumi_parameters = ?", [json.dumps(parameters)])


def _oidc_settings(issuer):
    key, pem = rsa.generate_private_key(65537, 2048), serialization.Encoding.PEM
    return {
        "iss": issuer,
        "jwt-type": "rsa",
        "jwt-key-size": "256",
        "key": key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode(),
        "cert": key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo).decode(),
        "access-token-duration": 3600,
        "jwks-show": True,
        "auth-type-code-enabled": True,
        "auth-type-refresh-enabled": True,
        "pkce-allowed": True,
        "pkce-required": True,
        "subject-type": "public",
        "email-claim": "mandatory",
        "allowed-scope": ["openid"],
        "claims": [{"name": "groups", "user-property": "groups", "type": "string", "mandatory": True}],
    }
