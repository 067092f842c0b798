"""The options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from citeproof_contracts.errors import CiteproofError, Code

if TYPE_CHECKING:
    from citeproof_client import Client

MARKET, TEAM = "Market intelligence", "Users and access"
RESEARCH, DOCUMENTS, REPORTS, STACK = "Research", "Documents", "Reports", "Stack and operations"
_SCOPE_PANEL = "What to read"

RunId = Annotated[str, Argument(help="The id that `citeproof runs` lists.", show_default=False)]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line, and nothing else.")]
CollectionOption = Annotated[str, Option(metavar="NAME", help="The collection.")]
AuditUser = Annotated[str | None, Option(help="Only this user's entries.")]
AuditAction = Annotated[str | None, Option(help="Only this action, or those that start so, such as `key`.")]
AuditLimit = Annotated[int, Option(min=1, max=10**9, help="The most entries to list.")]
Batch = Annotated[
    Path | None, Option(metavar="FILE", help="JSON Lines: one result for each row, in order; - is stdin.")
]


def _scope_option(*names: str, **details: Any) -> Any:
    return Option(*names, rich_help_panel=_SCOPE_PANEL, show_default=False, **details)


@dataclass(frozen=True)
class Scope:
    """The options that say what a run reads, and at what depth."""

    collection: Annotated[str | None, _scope_option(metavar="NAME", help="The collection; `default` if not given.")] = (
        None
    )
    source: Annotated[
        list[str] | None,
        _scope_option(metavar="PATH|URL", help="A file, folder or page for this run alone. Repeatable."),
    ] = None
    password: Annotated[str | None, _scope_option(help="Password for encrypted --source files.")] = None
    web: Annotated[bool, _scope_option("--web", help="Search the open web too.")] = False
    allow_domain: Annotated[list[str] | None, _scope_option(metavar="DOMAIN", help="Only these sites. Repeatable.")] = (
        None
    )
    block_domain: Annotated[
        list[str] | None, _scope_option(metavar="DOMAIN", help="Never these sites. Repeatable.")
    ] = None
    after: Annotated[str | None, _scope_option(metavar="DATE", help="Only pages published from this day on.")] = None
    before: Annotated[str | None, _scope_option(metavar="DATE", help="Only pages published up to this day.")] = None
    min_sources: Annotated[
        int | None, Option(metavar="N", help="Independent origins that a verdict needs: 1, or 2 with --web.")
    ] = None
    depth: Annotated[str, Option(metavar="quick|standard|deep", help="How much to read.")] = "standard"

    def fields(self, client: "Client") -> dict[str, Any]:
        """Upload the sources and return the options as fields of a run's input."""
        fields = {
            **client.sources(self.source or (), self.password),
            "collection": self.collection,
            "web": self.web or None,
            "allowed_domains": self.allow_domain,
            "blocked_domains": self.block_domain,
            "published_after": self.after,
            "published_before": self.before,
            "min_sources": self.min_sources,
        }
        return {name: value for name, value in fields.items() if value not in (None, [])}


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Decorate a command so that the fields of each dataclass parameter become command-line options."""
    own = inspect.signature(command).parameters.values()
    groups = {p.name: p.annotation for p in own if is_dataclass(p.annotation) and callable(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [m for p in own for m in (members[p.name].values() if p.name in groups else [p])]

    @wraps(command)
    def with_groups(**given: Any) -> None:
        made = {name: group(**{field: given.pop(field) for field in members[name]}) for name, group in groups.items()}
        command(**given, **made)

    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in flat]
    with_groups.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    with_groups.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return with_groups


def require_one_of(given: dict[str, object]) -> None:
    """Raise an error unless exactly one of these arguments was given."""
    if sum(value is not None for value in given.values()) != 1:
        *first, last = given
        raise CiteproofError(Code.INVALID_INPUT, f"give one of {', '.join(first)} or {last}")
