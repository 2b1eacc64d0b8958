"""Warns when a payment, or the payments of one period, go over a limit."""

from datetime import date, timedelta
from decimal import Decimal

from domains.finance import Limit, Payment, limits, payments
from reference.money import covers, describe, money, recent
from uac import (
    Alert,
    RoughDate,
    days_between,
    earliest,
    latest,
    same_person,
    spell,
    whose,
)

QUIET_AFTER_DAYS = 7
LONGEST = {"payment": 0, "day": 0, "week": 7, "month": 31, "year": 366}


def check(today: date) -> list[Alert]:
    periods = {limit.period for limit in limits}
    fresh = {
        period: recent(payments, today, LONGEST[period] + QUIET_AFTER_DAYS)
        for period in periods
    }
    alerts = []
    for limit in limits:
        covered = [
            payment
            for payment in fresh[limit.period]
            if payment.amount
            and same_person(payment, limit)
            and covers(limit.scope, payment)
        ]
        for when, group in grouped(covered, limit.period, today):
            # A payment with no currency is taken to be in whichever is being added up.
            stated = {(one.currency or "").upper() for one in group} - {""}
            currencies = [limit.currency.upper()] if limit.currency else sorted(stated)
            for currency in currencies or [""]:
                summed = [
                    p for p in group if (p.currency or currency).upper() == currency
                ]
                if total(summed) > limit.amount and summed:
                    alerts.append(conflict(limit, summed, currency, when))
    return alerts


def grouped(
    covered: list[Payment], period: str, today: date
) -> list[tuple[str, list[Payment]]]:
    """The payments of each period that is not long over, with the period in words."""
    groups: dict[tuple[str, str], list[Payment]] = {}
    for payment in covered:
        when, last = period_of(earliest(payment.date), period)
        # A payment "in May" belongs to no one day or week, but can break a limit alone.
        alone = period == "payment" or last < latest(payment.date)
        if days_between(max(last, latest(payment.date)), today) <= QUIET_AFTER_DAYS:
            groups.setdefault(("", payment.id) if alone else (when, ""), []).append(
                payment
            )
    return [(key[0], group) for key, group in groups.items()]


def period_of(day: date, period: str) -> tuple[str, date]:
    """The calendar period that holds a day: in words, and its last day."""
    if period == "week":
        monday = day - timedelta(days=day.weekday())
        return f"in the week of {spell(monday)}", monday + timedelta(days=6)
    if period in ("month", "year"):
        whole = RoughDate(day.year, day.month if period == "month" else None)
        return f"in {spell(whole)}", latest(whole)
    return f"on {spell(day)}", day


def total(group: list[Payment]) -> Decimal:
    return sum((payment.amount for payment in group if payment.amount), Decimal(0))


def conflict(limit: Limit, group: list[Payment], currency: str, when: str) -> Alert:
    spent = describe(group[0])
    if len(group) > 1:
        largest = max(group, key=lambda one: one.amount or 0)
        spent = (
            f"the total of {money(total(group), currency)} in {len(group)} payments "
            f"{when} (the largest is {describe(largest)})"
        )
    planned = any(payment.status == "planned" for payment in group)
    advice = "Reduce or move what is planned" if planned else "Review the spending"
    message = (
        f"Over a limit: {spent} conflicts with {whose(limit)} limit of "
        f"{money(limit.amount, currency)} a {limit.period} for {limit.scope}: it is "
        f"{money(total(group) - limit.amount, currency)} over. "
        f"{advice}, or have the limit raised."
    )
    return Alert("warning", message, [limit, *group], currency)
