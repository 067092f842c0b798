"""Compute a schedule's next time slot from its cron expression, and its back-off after failures."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from citeproof_contracts.errors import CiteproofError, Code

FIRST_BACK_OFF = timedelta(minutes=1)
MAX_BACK_OFF = timedelta(days=1)


def resolve_timezone(name: str) -> str:
    """Return the IANA name that matches `name`, ignoring case."""
    if zone := next((zone for zone in available_timezones() if zone.casefold() == name.casefold()), None):
        return zone
    raise CiteproofError(Code.INVALID_INPUT, "timezone: must be an IANA name, such as Europe/Berlin")


def slot_after(cron: str, timezone: str, moment: datetime) -> datetime:
    """Return the first slot after `moment`, in UTC.

    As in Debian's cron, a time that daylight saving skips runs just after the change, and a time that it repeats runs
    once.
    """
    if len(cron.split()) != 5:
        raise CiteproofError(Code.INVALID_INPUT, "cron: must have five fields: minute, hour, day, month and weekday")
    try:
        slots = (slot.astimezone(UTC) for slot in CronSim(cron, moment.astimezone(ZoneInfo(timezone))))
        # In the repeated hour, the library's next slot can be one that has passed.
        return next(slot for slot in slots if slot > moment)
    except CronSimError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"cron: {str(error).lower()}") from None
    except StopIteration:
        raise CiteproofError(Code.INVALID_INPUT, "cron: it matches no future date") from None


def back_off(failures: int) -> timedelta:
    return min(FIRST_BACK_OFF * (1 << min(failures - 1, 20)), MAX_BACK_OFF) if failures else timedelta()
