"""The days on which an event takes place."""

from datetime import date

from domains.schedule import Event
from uac import add_months, days_between, is_exact, latest

WEEKDAYS = ["mo", "tu", "we", "th", "fr", "sa", "su"]


def event_days(event: Event, first: date, last: date) -> list[date]:
    """Its days from `first` to `last`, in order. None if a rough date hides them."""
    low, high = first.toordinal(), last.toordinal()
    length = extra_days(event)
    days = {
        day
        for start in starts(event, low - length, high)
        if date.fromordinal(start).isoformat() not in event.skipped
        for day in range(max(start, low), min(start + length, high) + 1)
    }
    return [date.fromordinal(day) for day in sorted(days)]


def extra_days(event: Event) -> int:
    """How many days an occurrence lasts after its first, up to a year."""
    if not event.end or not is_exact(event.end) or runs_overnight(event):
        return 0
    return min(max(days_between(event.date, event.end), 0), 366)


def runs_overnight(event: Event) -> bool:
    return bool(
        event.start_time and event.end_time and event.end_time < event.start_time
    )


def starts(event: Event, low: int, high: int) -> list[int]:
    """The first day of each occurrence between two ordinals."""
    every = max(event.every or 1, 1)
    names = [name[:2].lower() for name in event.weekdays]
    weekdays = [number for number, name in enumerate(WEEKDAYS) if name in names]
    # "Every Tuesday since 2019" needs no exact first day.
    every_week = event.repeats == "weekly" and weekdays and every == 1
    if not is_exact(event.date) and not every_week:
        return []
    since = latest(event.date)
    origin = since.toordinal()
    if not event.repeats:
        return [origin] if low <= origin <= high else []
    low = max(low, origin)
    high = min(high, latest(event.until or date.max).toordinal())
    if low > high:
        return []
    if event.repeats == "daily":
        return list(range(low + (origin - low) % every, high + 1, every))
    if event.repeats == "weekly":
        # Weeks are counted from the one that holds the first occurrence.
        firsts = [origin + (one - since.weekday()) % 7 for one in weekdays] or [origin]
        opening = date.fromordinal(min(firsts))
        monday, step = min(firsts) - opening.weekday(), 7 * every
        return [
            day
            for weekday in weekdays or [since.weekday()]
            for day in range(low + (monday + weekday - low) % step, high + 1, step)
        ]
    step = every * (12 if event.repeats == "yearly" else 1)
    final = date.fromordinal(high)
    months = (final.year - since.year) * 12 + final.month - since.month
    days = [add_months(since, n).toordinal() for n in range(0, months + 1, step)]
    return [day for day in days if low <= day <= high]
