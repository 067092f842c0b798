"""Tracking of the local stack's requests and unfinished work, so that it can stop when idle."""

import time
from datetime import timedelta

from fastapi import FastAPI
from sqlalchemy import exists, func, or_, select
from starlette.types import ASGIApp, Receive, Scope, Send

from citeproof_admission.tables import uploads
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.tables import runs


class Activity:
    def __init__(self, app: FastAPI, database: Database) -> None:
        self.last = time.monotonic()
        self._database = database
        app.add_middleware(self._track_requests)

        @app.get("/stack", include_in_schema=False)
        async def stack(_: Caller) -> dict[str, bool]:
            return {"busy": await self.busy()}

    async def busy(self, within_seconds: float = 0) -> bool:
        recent = runs.c.created_at > func.now() - timedelta(seconds=within_seconds)
        running = exists().where(or_(runs.c.finished_at.is_(None), recent))
        reading = exists().where(uploads.c.read_at.is_(None), uploads.c.collection.is_not(None))
        return await self._database.row(select(1).where(or_(running, reading))) is not None

    def _track_requests(self, app: ASGIApp) -> ASGIApp:
        async def noted(scope: Scope, receive: Receive, send: Send) -> None:
            self.last = time.monotonic()
            await app(scope, receive, send)

        return noted
