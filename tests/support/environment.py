"""The environment that tests run in: no inherited provider or setting, and no host but loopback."""

import os

_DROPPED = ("ANTHROPIC_", "OPENAI_", "PERPLEXITY_", "DATAFORSEO_", "OTEL_", "CITEPROOF_")
_KEPT = ("CITEPROOF_CACHE", "CITEPROOF_TEST_")


def isolate():
    for name in [name for name in os.environ if name.startswith(_DROPPED) and not name.startswith(_KEPT)]:
        del os.environ[name]
    os.environ |= {"CITEPROOF_LOOPBACK_ONLY": "1", "CITEPROOF_INTRANET_HOSTS": "127.0.0.1"}
