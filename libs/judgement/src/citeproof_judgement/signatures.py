"""Signs a bundle's manifest with Ed25519, and checks such a signature.

A public key is written as the one line between a PEM file's markers: its SubjectPublicKeyInfo, in base64.
"""

import base64
import re

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from citeproof_contracts.bundle import PUBLIC_KEY, Signature, key_id_of

KEY_BYTES = 32


def public_key_of(private_key: bytes) -> str:
    public = Ed25519PrivateKey.from_private_bytes(private_key).public_key()
    return base64.b64encode(public.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).decode()


def sign(private_key: bytes, manifest: bytes) -> Signature:
    public_key, signed = public_key_of(private_key), Ed25519PrivateKey.from_private_bytes(private_key).sign(manifest)
    return Signature(key_id=key_id_of(public_key), public_key=public_key, signature=signed.hex())


def is_valid(signature: Signature, manifest: bytes) -> bool:
    """Return whether the key that the signature names made it, for exactly these bytes."""
    public = Ed25519PublicKey.from_public_bytes(base64.b64decode(signature.public_key)[-KEY_BYTES:])
    try:
        public.verify(bytes.fromhex(signature.signature), manifest)
    except InvalidSignature:
        return False
    return signature.key_id == key_id_of(signature.public_key)


def public_keys_in(content: bytes) -> set[str]:
    """Return the public keys in a PEM file, in the answer of `GET /v1/signing-keys`, or written alone."""
    # Windows PowerShell saves output as UTF-16, and some JSON writers escape slashes.
    return set(re.findall(PUBLIC_KEY, content.translate(None, b"\0\\").decode("latin-1")))
