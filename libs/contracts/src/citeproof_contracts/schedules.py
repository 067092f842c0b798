"""Schedules: run requests that repeat on a cron expression."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from citeproof_contracts.errors import Failure
from citeproof_contracts.runs import RunRequest
from citeproof_contracts.values import ONE_LINE, Value


class ScheduleRequest(Value):
    cron: Annotated[str, Field(max_length=200, description="Five fields, such as `0 8 * * MON`."), ONE_LINE]
    timezone: Annotated[str, Field(max_length=100, description="An IANA name, such as `Europe/Berlin`."), ONE_LINE] = (
        "UTC"
    )
    run: RunRequest


class ScheduleChange(Value):
    paused: bool


class Schedule(ScheduleRequest):
    schedule_id: str
    title: str
    paused: bool
    next_at: datetime = Field(description="When it next tries to start a run, unless it is paused.")
    last_run_id: str | None
    failures: int = Field(description="Refusals and failed runs in a row. Each doubles the wait.")
    error: Failure | None = Field(description="The last of those.")
    created_at: datetime
