import hashlib
import json

import pytest

from citeproof_admission.idempotency_keys import request_digest
from citeproof_contracts.kinds import parse_input
from citeproof_contracts.runs import Depth

ROWS = [{"id": 1, "text": "Færgen sejler.", "published": "2024"}, {"id": "b", "text": "x" * 1_100_000}]


@pytest.mark.parametrize("documents", [None, [], ROWS], ids=["none", "empty", "rows"])
def test_a_requests_hash_is_that_of_its_whole_json_as_stored_keys_expect(documents):
    request = parse_input("check", {"claim": "It sails.", "documents": documents, "uploads": ["0" * 32]})
    fields = request.model_dump(mode="json", exclude={"uploads"}, exclude_defaults=True)
    whole = json.dumps(["check", "standard", fields], sort_keys=True).encode()
    assert request_digest(Depth.STANDARD, request) == hashlib.sha256(whole).hexdigest()
