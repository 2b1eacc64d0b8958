"""Warns when a subscription charges after the day on which it was cancelled."""

from datetime import date

from domains.finance import Payment, Subscription, payments, subscriptions
from reference.money import describe, is_meant, recent
from reference.phrasing import gap, on
from uac import Alert, earliest, latest, same_person, whose

# They sell much besides subscriptions: cancelling Amazon Prime does not end Amazon.
SHOPS = {"amazon", "apple", "costco", "google", "microsoft", "uber", "walmart"}


def check(today: date) -> list[Alert]:
    charges = recent(payments, today)
    alerts = []
    for subscription in subscriptions:
        if cancelled := subscription.cancelled:
            owed = max(latest(cancelled), latest(subscription.last_charge or cancelled))
            active = [
                one.name
                for one in subscriptions
                if not one.cancelled and same_person(one, subscription)
            ]
            alerts += [
                conflict(payment, subscription, cancelled)
                for payment in charges
                if earliest(payment.date) > owed
                and is_for(payment, subscription, active)
            ]
    return alerts


def is_for(payment: Payment, subscription: Subscription, active: list[str]) -> bool:
    payee, name = payment.payee, subscription.name
    if not same_person(payment, subscription) or not is_meant(payee, name, active):
        return False
    if payee.lower() in SHOPS and payee.lower() != name.lower():
        return payment.amount is not None and payment.amount == subscription.amount
    return True


def conflict(payment: Payment, subscription: Subscription, cancelled: date) -> Alert:
    last = subscription.last_charge
    final = f", and after the final charge {on(last)}" if last else ""
    advice = "ask for a refund" if payment.status == "paid" else "stop the payment"
    message = (
        f"Charge after cancelling: {describe(payment)} conflicts with cancelling "
        f"{whose(subscription)} {subscription.name} {on(cancelled)}: it comes "
        f"{gap(cancelled, payment.date)} later{final}. "
        f"Confirm the cancellation with them, and {advice}."
    )
    return Alert("warning", message, [subscription, payment])
