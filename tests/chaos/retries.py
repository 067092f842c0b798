"""Calls through outages, as a careful client would."""

from citeproof_client import CiteproofError
from tests.support.waiting import until

PATIENCE_SECONDS = 300


def with_retries(call, *arguments, **options):
    def attempt():
        try:
            return [call(*arguments, **options)]
        except CiteproofError as error:
            if error.code not in ("unreachable", "queue_unavailable"):
                raise

    return until(attempt, PATIENCE_SECONDS)[0]
