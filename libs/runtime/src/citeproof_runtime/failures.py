"""Errors, sorted by whether retrying can help."""

import re

from citeproof_contracts.values import without_controls

MAX_MESSAGE_LENGTH = 500
_SECRETS = (
    (re.compile(r"(?<=://)[^/\s]+(?=@)"), "***"),
    (re.compile(r"(?i)\b(bearer|basic)\s+[\w.~+/=-]{8,}"), r"\1 ***"),
    (re.compile(r"""(?i)((?:key|token|secret|password|passwd|signature)["']?\s*[=:]\s*["']?)[^\s&"',]+"""), r"\1***"),
    (re.compile(r"\b(?:sk-|pplx-|cp_|whsec_)[\w+/=-]{8,}"), "***"),
)


class RetryableError(Exception):
    """Throttling, overload or a time-out: the stage is tried again."""

    def __init__(self, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TerminalError(Exception):
    """No retry can help: the run fails at once."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class SoftError(Exception):
    """Work on one question failed. The stage lists it in `unchecked` and continues."""


class SupersededError(Exception):
    """The run was cancelled, or another worker has it now: this worker must stop."""


def redacted(error: object) -> str:
    """Return the error's message, truncated and with keys, tokens and passwords masked, so it is safe to store."""
    message = without_controls(str(error)[: MAX_MESSAGE_LENGTH * 4])
    for secret, replacement in _SECRETS:
        message = secret.sub(replacement, message)
    return message[:MAX_MESSAGE_LENGTH]
