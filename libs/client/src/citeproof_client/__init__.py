"""The typed Python client of the HTTP API."""

from citeproof_client.api import UnreachableError
from citeproof_client.library import Library
from citeproof_client.market import Market
from citeproof_client.publish_api import PublishApi
from citeproof_client.schedules import Schedules
from citeproof_client.team import Team
from citeproof_contracts.errors import CiteproofError

__all__ = ["CiteproofError", "Client", "UnreachableError"]


class Client(Library, PublishApi, Market, Schedules, Team):
    """A client of the citeproof API.

    With no arguments it uses `CITEPROOF_URL` and `CITEPROOF_API_KEY`, or else the local stack, which it starts.
    """
