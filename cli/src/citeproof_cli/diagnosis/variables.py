"""Checks of the environment variables: unknown names, invalid values and the model settings."""

import os
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches

from pydantic import ValidationError
from pydantic_settings import SettingsError

from citeproof_cli import known_settings
from citeproof_cli.diagnosis.diagnostics import Diagnostic, fault, ok, warning
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.runs import Provider
from citeproof_models.model_settings import ModelSettings
from citeproof_models.prices import require_ready
from citeproof_runtime.settings import describe_settings_error

# The local stack supplies these itself.
_SUPPLIED = {"database_url": "unused", "broker_url": "unused"}


def check() -> Iterator[Diagnostic]:
    notes = [*_unknown_variables(), *(fault("settings", message) for message in dict.fromkeys(_validation_errors()))]
    yield from notes or [ok("settings", "every variable is known and valid")]
    with suppress(ValidationError, SettingsError):
        yield _check_model(ModelSettings())


def _unknown_variables() -> Iterator[Diagnostic]:
    prefix = known_settings.PREFIX
    known = {name.removeprefix(prefix): name for name in known_settings.names()}
    for name in sorted(os.environ):
        if name.startswith(prefix) and name not in known.values():
            guess = "".join(
                f"; did you mean {known[n]}?" for n in get_close_matches(name.removeprefix(prefix), known, 1)
            )
            yield warning("settings", f"{name} is not a setting, so it is ignored{guess}")


def _validation_errors() -> Iterator[str]:
    for group in known_settings.settings_classes():
        try:
            group(**{name: value for name, value in _SUPPLIED.items() if name in group.model_fields})  # type: ignore[arg-type]
        except ValidationError as error:
            yield from describe_settings_error(error).splitlines()
        except SettingsError as error:
            yield f"{error}: it must be JSON"


def _check_model(choice: ModelSettings) -> Diagnostic:
    try:
        require_ready(choice)
    except CiteproofError as error:
        return fault("model", error.message)
    if choice.model is not Provider.LOCAL:
        return ok(
            "model", f"{choice.model}: {', '.join(sorted(set(choice.setup.models.values())))}; the key was not tested"
        )
    unused = (
        "; ANTHROPIC_API_KEY is set, but unused without CITEPROOF_MODEL=anthropic" if choice.anthropic_api_key else ""
    )
    return ok("model", f"local, so nothing is spent{unused}")
