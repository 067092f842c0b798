"""The local stack: one background process with a real PostgreSQL, a real NATS and the five services."""

from citeproof_contracts.errors import CiteproofError


class StackError(CiteproofError):
    """The local stack cannot run; the message says why."""

    def __init__(self, message: str) -> None:
        super().__init__("stack_unavailable", message)
