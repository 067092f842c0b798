"""The local stack: one background process with a real PostgreSQL, a real NATS and the five services."""


class StackError(Exception):
    """The local stack cannot run; the message says why."""
