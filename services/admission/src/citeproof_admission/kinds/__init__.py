"""Admission's hooks for each kind of run. A kind's module here may define either or both of these functions.

`def work(request, depth)` returns the paid work that the estimate covers.

`async def contents(connection, tenant_id, request)` is for a kind that reads more than documents. It refuses a request
that names something the tenant lacks, and returns, as JSON, whatever stored content the run's result depends on.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.work import Work
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Depth


@cache
def _module(kind: str) -> ModuleType | None:
    name = f"{__name__}.{kind}"
    return import_module(name) if find_spec(name) else None


async def contents(connection: AsyncConnection, tenant_id: str, request: Input) -> object:
    module = _module(request.kind)
    return await module.contents(connection, tenant_id, request) if module and hasattr(module, "contents") else None


def work(request: Input, depth: Depth) -> Work:
    module = _module(request.kind)
    return module.work(request, depth) if module and hasattr(module, "work") else Work()
