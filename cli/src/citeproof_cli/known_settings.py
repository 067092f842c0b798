"""Every variable that citeproof reads, found from the settings classes."""

from collections.abc import Iterator

from pydantic.fields import FieldInfo

from citeproof_cli.services import SERVICES, import_bootstrap
from citeproof_models.local.catalog import Role
from citeproof_runtime.settings import EnvironmentSettings

PREFIX = "CITEPROOF_"
# These are read straight from the environment, because loading a settings class would slow every command.
OTHER_VARIABLES = {
    "CITEPROOF_URL": "A deployment for commands and the Python client to use. Without it they use the local stack.",
    "CITEPROOF_API_KEY": "The key for that deployment. A secret.",
    "CITEPROOF_NATS_URL": "For your own apps: NATS with a tenant's credentials. `citeproof env` prints it.",
    "CITEPROOF_HOME": "The local stack's data, secrets and log. Default: `citeproof` in your user data folder.",
    "CITEPROOF_CACHE": "Downloaded models and programs. Default: `citeproof` in your user cache folder.",
}


def settings_classes() -> list[type[EnvironmentSettings]]:
    """Return all of citeproof's settings classes, in an order that does not depend on import order."""
    from citeproof_cli.stack import supervisor  # noqa: F401  # defines the local stack's settings

    for service in SERVICES:
        import_bootstrap(service)
    ours = {group for group in _descendants(EnvironmentSettings) if group.__module__.startswith("citeproof_")}
    return sorted(ours, key=lambda group: (len(group.__mro__), group.__name__))


def _descendants(group: type[EnvironmentSettings]) -> Iterator[type[EnvironmentSettings]]:
    for child in group.__subclasses__():
        yield child
        yield from _descendants(child)


def variables_of(group: type[EnvironmentSettings]) -> dict[str, FieldInfo]:
    """Return the environment variables that a settings class declares, without inherited ones."""
    own = {name: field for name, field in group.model_fields.items() if name in vars(group).get("__annotations__", ())}
    return {str(field.validation_alias or PREFIX + name.upper()): field for name, field in own.items()}


def names() -> set[str]:
    return {
        *OTHER_VARIABLES,
        *(role.setting for role in Role),
        *(name for group in settings_classes() for name in variables_of(group)),
    }
