import io

import httpx
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from citeproof_contracts import bundle
from citeproof_judgement.audit import audit
from citeproof_judgement.signatures import public_keys_in


def test_a_rotated_key_still_vouches_for_its_bundles_and_a_revoked_one_does_not(citeproof, tmp_path):
    run_id = citeproof.client.ground("The port employs 1,900 people.", ["The port employs 1,900 people."]).run_id

    def exported():
        return bundle.unpack(io.BytesIO(citeproof.client.export(run_id, "bundle")))

    def published():
        return public_keys_in(
            httpx.get(f"{citeproof.variables['CITEPROOF_URL']}/v1/signing-keys", trust_env=False).content
        )

    old, saved = exported(), tmp_path / "keys.pem"
    saved.write_text(citeproof("signing-keys").out)
    (tmp_path / "old.zip").write_bytes(citeproof.client.export(run_id, "bundle"))
    assert citeproof("audit", tmp_path / "old.zip", "--key", saved, "--json").json["signature"] == "trusted"
    # Any Ed25519 tool can check it, as the manual says.
    signature = bundle.Signature.model_validate_json(old[bundle.SIGNATURE])
    load_pem_public_key(saved.read_bytes()).verify(bytes.fromhex(signature.signature), old[bundle.MANIFEST])

    citeproof("admin", "signing-keys", "rotate")
    new = exported()
    assert audit(new, public_keys_in(saved.read_bytes())).faults
    assert audit(old, published()).faults == audit(new, published()).faults == ()

    citeproof("admin", "signing-keys", "revoke", signature.key_id)
    assert (bool(audit(old, published()).faults), audit(new, published()).faults) == (True, ())
