"""What admission needs to know about each kind of run."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.kinds import brief, check, ground, industry, swot, xray
from citeproof_admission.work import Work
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.runs import Depth
from citeproof_runtime.principal import Principal

Request = TypeVar("Request", bound=Input)


@dataclass(frozen=True)
class Kind(Generic[Request]):
    """`contents` is for a kind that reads more than documents. It refuses names that the caller lacks.

    `complete` is for a kind whose request may leave parts to be taken from an earlier run.
    """

    work: Callable[[Request, Depth], Work]
    contents: Callable[[AsyncConnection, Principal, Request], Awaitable[object]] | None = None
    complete: Callable[[AsyncConnection, str, Request], Awaitable[Request]] | None = None


_KINDS: dict[type[Input], Kind[Any]] = {
    BriefInput: Kind(brief.work, complete=brief.complete),
    CheckInput: Kind(check.work),
    GroundInput: Kind(ground.work),
    IndustryInput: Kind(industry.work),
    SwotInput: Kind(swot.work, swot.contents),
    XrayInput: Kind(xray.work, xray.contents),
}


async def completed(connection: AsyncConnection, tenant_id: str, request: Input) -> Input:
    """Return the request with the parts that it takes from an earlier run filled in."""
    complete = _KINDS[type(request)].complete
    return await complete(connection, tenant_id, request) if complete else request


async def contents(connection: AsyncConnection, caller: Principal, request: Input) -> object:
    """Return, as JSON, the stored content besides documents that the run's result depends on."""
    read = _KINDS[type(request)].contents
    return await read(connection, caller, request) if read else None


def work(request: Input, depth: Depth) -> Work:
    """Return the paid work that the run's estimate covers."""
    return _KINDS[type(request)].work(request, depth)
