"""A series on the wall clock of its own zone, where its rules are worked out."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from uac_git.model.dates import Moment
from uac_git.sources.tables.calendars.components import moment_of


@dataclass(frozen=True)
class Clock:
    owners_zone: tzinfo
    # The calendar's own zone, which its UTC and floating times are taken to be in.
    home: tzinfo | None
    # Where the series starts, as written.
    first: Moment

    @property
    def is_all_day(self) -> bool:
        return not isinstance(self.first, datetime)

    @property
    def zone(self) -> tzinfo:
        if not isinstance(self.first, datetime):
            return self.owners_zone
        if self.first.tzinfo is None or self.first.tzname() == "UTC":
            return self.home or self.first.tzinfo or self.owners_zone
        return self.first.tzinfo

    def wall(self, moment: Moment) -> datetime:
        if not isinstance(moment, datetime):
            return datetime.combine(moment, time())
        if moment.tzinfo:
            return moment.astimezone(self.zone).replace(tzinfo=None)
        return moment

    def local(self, wall: datetime) -> datetime:
        """On the owner's clock."""
        moved = wall.replace(tzinfo=self.zone).astimezone(self.owners_zone)
        return moved.replace(tzinfo=None)

    def start(self, moment: Moment, usual: time) -> datetime:
        """The start that a date or a time names, though the series has the other."""
        if not isinstance(moment, datetime):
            return datetime.combine(moment, usual)
        wall = self.wall(moment)
        # A day is written as its midnight in UTC, or as some time in it.
        if self.is_all_day and wall.time() != time():
            return datetime.combine(moment.date(), time())
        return wall

    def span(self, component: Any) -> tuple[datetime, datetime]:
        """As written: the end may come first."""
        first = start_of(component)
        start = self.wall(first)
        if "DTEND" in component:
            return start, self.wall(moment_of(component["DTEND"]))
        if "DURATION" in component:
            return start, start + component["DURATION"].dt
        return start, start + timedelta(not isinstance(first, datetime))


def home_of(component: Any) -> tzinfo | None:
    try:
        return ZoneInfo(str(component["X-WR-TIMEZONE"]))
    except (KeyError, ValueError, OSError):
        return None


def start_of(component: Any) -> Moment:
    return moment_of(component.get("DTSTART") or component["RECURRENCE-ID"])


def day_of(moment: Moment) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
