"""Signing in to NATS, and provisioning its streams."""

import asyncio
import base64
import json
import subprocess
from dataclasses import replace
from urllib.parse import quote

import nats
import nkeys
import pytest
from nats.errors import Error as NatsError

from citeproof_cli.stack.servers import Nats
from citeproof_contracts.nats_accounts import OUTCOMES
from citeproof_runtime.messaging.broker import create_broker
from citeproof_runtime.messaging.streams import provision_streams
from citeproof_runtime.settings import BrokerSettings

PASSWORD = "p@ss/w:rd,%41#?"


@pytest.fixture
def serve(tmp_path):
    """Start NATS with the given configuration in place of its own, and return it."""
    server = Nats(tmp_path / "nats", PASSWORD, {})

    def start(configuration=None):
        if configuration:
            (server.folder / "nats.conf").write_text(configuration)
        server.start()
        return server

    yield start
    server.stop()


async def connects(url, **files):
    broker = create_broker(BrokerSettings(broker_url=url, **files), reconnect=False)
    try:
        await (await broker.connect()).close()
    except (NatsError, OSError):
        return False
    return True


async def test_a_password_is_percent_decoded(serve):
    server = serve()
    assert await connects(server.url_of("_services", quote(PASSWORD, safe="")))
    assert not await connects(server.url_of("_services", "wrong"))


async def test_a_token_is_percent_decoded(serve):
    server = serve(f'authorization {{ token: "{PASSWORD}" }}')
    assert await connects(f"nats://{quote(PASSWORD, safe='')}@127.0.0.1:{server.port}")


async def test_a_client_certificate_is_presented(serve, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    made = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *made], check=True, capture_output=True)
    server = serve(f'tls {{ cert_file: "{certificate}", key_file: "{key}", ca_file: "{certificate}", verify: true }}')
    url = f"tls://127.0.0.1:{server.port}"
    assert await connects(url, broker_ca_file=certificate, broker_certificate_file=certificate, broker_key_file=key)
    assert not await connects(url, broker_ca_file=certificate)


def signed_claims(issuer, subject, **claims):
    """Return a NATS JWT."""

    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    body = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode(), "nats": {**claims, "version": 2}}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, body))
    return (signed + b"." + encoded(issuer.sign(signed))).decode()


async def test_a_credentials_file_signs_in(serve, tmp_path):
    prefixes = (
        nkeys.PREFIX_BYTE_OPERATOR,
        nkeys.PREFIX_BYTE_ACCOUNT,
        nkeys.PREFIX_BYTE_ACCOUNT,
        nkeys.PREFIX_BYTE_USER,
    )
    seeds = [nkeys.encode_seed(bytes([number]) * 32, prefix) for number, prefix in enumerate(prefixes)]
    operator, system, account, user = map(nkeys.from_seed, seeds)
    unlimited = {"subs": -1, "data": -1, "payload": -1}
    accounts = {
        each.public_key.decode(): signed_claims(operator, each, type="account", limits={**unlimited, "conn": -1})
        for each in (system, account)
    }
    server = serve(f"""
        operator: {signed_claims(operator, operator, type="operator")}
        system_account: {system.public_key.decode()}
        resolver: MEMORY
        resolver_preload: {json.dumps(accounts)}
    """)
    blocks = {
        "NATS USER JWT": signed_claims(account, user, type="user", **unlimited),
        "USER NKEY SEED": seeds[-1].decode(),
    }
    (tmp_path / "user.creds").write_text(
        "".join(f"-----BEGIN {name}-----\n{text}\n------END {name}------\n\n" for name, text in blocks.items())
    )
    url = f"nats://127.0.0.1:{server.port}"
    assert await connects(url, broker_credentials_file=tmp_path / "user.creds")
    assert not await connects(url)


async def test_a_start_keeps_the_operators_settings_of_a_stream(backend):
    connection = await nats.connect(backend.nats.url)
    jetstream = connection.jetstream()
    await provision_streams(jetstream, None)
    made = (await jetstream.stream_info(OUTCOMES)).config
    tuned = (await jetstream.update_stream(replace(made, max_age=3_600, max_bytes=10**6))).config
    for replicas in (None, 1):
        await provision_streams(jetstream, replicas)
        assert (await jetstream.stream_info(OUTCOMES)).config == tuned != made
    await connection.close()


@pytest.mark.parametrize("prefix", ["$JS.ACK", "$JS.ACK._.Zx9pQ2aB"], ids=["older", "with domain and account"])
async def test_a_tenant_may_acknowledge_only_its_own_outcomes(backend, prefix):
    refused = asyncio.Queue()
    services = await nats.connect(backend.nats.url)
    acme = await nats.connect(backend.nats_url("acme"), error_cb=refused.put)
    acknowledgements = await services.subscribe("$JS.ACK.>")
    await services.flush()
    for tenant in ("globex", "acme"):
        await acme.publish(f"{prefix}.{OUTCOMES}.{tenant}.1.7.7.1800000000000000000.0")
    assert f".{OUTCOMES}.acme." in (await acknowledgements.next_msg(30)).subject
    assert "globex" in str(await asyncio.wait_for(refused.get(), 30))
    await asyncio.gather(services.close(), acme.close())
