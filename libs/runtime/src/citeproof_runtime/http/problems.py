"""Exception handlers that turn every error into an RFC 9457 problem response."""

import math
from http import HTTPStatus
from json import JSONDecodeError

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException

from citeproof_contracts.access import Action
from citeproof_contracts.errors import STATUS, CiteproofError, Code, Problem
from citeproof_runtime import audit_log
from citeproof_runtime.database import is_outage, outage_error

MEDIA_TYPE = "application/problem+json"


def respond(error: CiteproofError) -> Response:
    headers = {"Retry-After": str(math.ceil(error.retry_after))} if error.retry_after else {}
    if error.code == Code.UNAUTHENTICATED:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(error.problem.model_dump_json(), error.problem.status, headers, MEDIA_TYPE)


async def record_refusal(request: Request, error: CiteproofError) -> None:
    """Record it if a known caller was forbidden something. A route's pattern holds no user's text."""
    if error.code == Code.FORBIDDEN and (caller := getattr(request.state, "caller", None)):
        route = f"{request.method} {request.scope['route'].path}"
        await audit_log.record(request.app.state.database, caller, Action.REQUEST_REFUSED, route)


def install(app: FastAPI) -> None:
    @app.exception_handler(CiteproofError)
    async def refused(request: Request, error: CiteproofError) -> Response:
        await record_refusal(request, error)
        return respond(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.__cause__, JSONDecodeError):
            return respond(CiteproofError.not_json(error.__cause__))
        # FastAPI leaves a body as bytes unless its type says that it is JSON.
        if any(each["loc"] == ("body",) and isinstance(each["input"], bytes) for each in error.errors()):
            return respond(CiteproofError(Code.INVALID_INPUT, "Content-Type: must be application/json"))
        return respond(CiteproofError.invalid(error.errors()))

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        status = HTTPStatus(error.status_code)
        code = next((code for code, number in STATUS.items() if number == status), Code.INVALID_INPUT)
        problem = Problem(title=status.phrase, status=status, detail=str(error.detail), code=code)
        return Response(problem.model_dump_json(), status, error.headers, MEDIA_TYPE)

    @app.exception_handler(SQLAlchemyError)
    async def unavailable(_: Request, error: SQLAlchemyError) -> Response:
        if not is_outage(error):
            raise error
        return respond(outage_error(error))

    @app.exception_handler(Exception)
    async def broken(_: Request, error: Exception) -> Response:
        return respond(CiteproofError.unexpected(error, "the service's log"))
