import os
import subprocess

from tests.contracts.generated import ROOT
from tests.support.command import SCRIPTS

EXAMPLES = os.environ.get("CITEPROOF_TEST_FUZZ_EXAMPLES", "5")


def test_schemathesis_finds_no_server_error(new_citeproof, tmp_path):
    # With no intranet host and only loopback allowed, the stack can follow no URL that is made up.
    citeproof = new_citeproof(CITEPROOF_INTRANET_HOSTS="")
    citeproof("add", ROOT / "examples" / "corpus")
    url, key = citeproof.variables["CITEPROOF_URL"], citeproof.variables["CITEPROOF_API_KEY"]
    options = [
        "--checks",
        "not_a_server_error",
        "--phases",
        "coverage,fuzzing",
        "--seed",
        "1",
        "--max-examples",
        EXAMPLES,
    ]
    fuzzed = subprocess.run(
        [SCRIPTS / "schemathesis", "run", f"{url}/openapi.json", "--header", f"Authorization: Bearer {key}", *options],
        cwd=tmp_path,
        env={**os.environ, "NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert fuzzed.returncode == 0, fuzzed.stdout[-6_000:]
    print(fuzzed.stdout[-1_500:])
