"""Schedules."""

from collections.abc import Mapping
from typing import Any

from citeproof_client.api import Api, path_segment
from citeproof_contracts.schedules import Schedule


class Schedules(Api):
    def add_schedule(
        self, cron: str, kind: str, fields: Mapping[str, Any], *, timezone: str = "UTC", depth: str = "standard"
    ) -> Schedule:
        body = {"cron": cron, "timezone": timezone, "run": {"kind": kind, "depth": depth, "input": fields}}
        return self.call(Schedule, "POST", "/v1/schedules", body)

    def schedules(self) -> list[Schedule]:
        return [Schedule(**schedule) for schedule in self.request("GET", "/v1/schedules").json()]

    def pause_schedule(self, schedule_id: str, *, paused: bool = True) -> Schedule:
        return self.call(Schedule, "PATCH", f"/v1/schedules/{path_segment(schedule_id)}", {"paused": paused})

    def remove_schedule(self, schedule_id: str) -> Schedule:
        return self.call(Schedule, "DELETE", f"/v1/schedules/{path_segment(schedule_id)}")
