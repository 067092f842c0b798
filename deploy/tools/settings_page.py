"""docs/configuration.md, from the settings classes."""

from collections.abc import Iterable

from pydantic import SecretStr
from pydantic.fields import FieldInfo

from citeproof_cli.known_settings import OTHER_VARIABLES, settings_classes, variables_of
from citeproof_models.local.catalog import PINNED, Role

_INTRODUCTION = """\
# Configuration

Every setting is an environment variable, read when a process starts; an empty one counts as unset. Give all five
services the same settings: admission estimates a run by the models and providers that the others will use.
`citeproof doctor` names any variable that is wrong or misspelt. The `OTEL_*` variables are in
[Observability](observability.md).

The local stack needs none. It takes the settings of the command that starts it, and restarts when they change.
"""
# Any other group is titled by its class's name.
_TITLES = {
    "DatabaseSettings": "Services",
    "BrokerSettings": "Services",
    "Settings": "Services",
    "ModelSettings": "Hosted models",
    "NetworkSettings": "Web",
    "AddressSettings": "Web",
    "SearchSettings": "Web",
    "EmbeddingSettings": "Documents",
    "OriginalSettings": "Documents",
    "SiteSettings": "Web page and sign-in",
    "SessionSettings": "Web page and sign-in",
    "OidcSettings": "Web page and sign-in",
    "StackSettings": "Command line and local stack",
}
_Row = tuple[str, str, str]


def _default(field: FieldInfo) -> str:
    value = field.default
    if field.is_required():
        return "required"
    if isinstance(value, tuple):
        value = ",".join(map(str, value))
    if value in (None, "", {}) or isinstance(value, SecretStr):
        return ""
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"


def _table(title: str, rows: Iterable[_Row]) -> str:
    lines = (f"| `{name}` | {default} | {meaning.replace('|', '&#124;')} |\n" for name, default, meaning in rows)
    return f"\n## {title}\n\n| Variable | Default | Meaning |\n|---|---|---|\n{''.join(lines)}"


def page() -> str:
    sections: dict[str, list[_Row]] = {title: [] for title in _TITLES.values()}
    sections[_TITLES["StackSettings"]] += [(name, "", meaning) for name, meaning in OTHER_VARIABLES.items()]
    for group in settings_classes():
        rows = sections.setdefault(_TITLES.get(group.__name__, group.__name__.removesuffix("Settings")), [])
        for variable, field in variables_of(group).items():
            secret = " A secret." if "SecretStr" in str(field.annotation) else ""
            rows.append((variable, _default(field), f"{field.description or ''}{secret}"))
    meaning = "The {}: a folder, or `owner/name[@revision]` on huggingface.co."
    sections["Local models"] = [
        (role.setting, f"`{PINNED[role].name}`", meaning.format(role.replace("_", " "))) for role in Role
    ]
    return _INTRODUCTION + "".join(_table(title, rows) for title, rows in sections.items())
