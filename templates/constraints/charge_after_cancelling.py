"""A payment for a subscription is dated after its cancelling and final charge."""

from datetime import date

from domains.finance import Payment, Subscription, payments, subscriptions
from reference.money import (
    SHOPS,
    comes_after,
    currency_code,
    describe,
    is_meant,
    merchant,
    recent,
)
from reference.phrasing import doubt, on
from uac import Alert, Severity, earliest, latest, same_person, whose


def check(today: date) -> list[Alert]:
    charges = recent(payments, today)
    alerts = []
    for subscription in subscriptions:
        if cancelled := subscription.cancelled:
            owed = max(cancelled, subscription.last_charge or cancelled)
            active = [
                one.name
                for one in subscriptions
                if not one.cancelled and same_person(one, subscription)
            ]
            alerts += [
                conflict(payment, subscription, cancelled)
                for payment in charges
                if latest(payment.date) > earliest(owed)
                and is_for(payment, subscription, active)
            ]
    return alerts


def is_for(payment: Payment, subscription: Subscription, active: list[str]) -> bool:
    payee, name = merchant(payment.payee), merchant(subscription.name)
    if not same_person(payment, subscription) or not is_meant(payee, name, active):
        return False
    # Cancelling Amazon Prime does not end Amazon, so there the sum must be the fee.
    if payee.lower() in SHOPS and payee.lower() != name.lower():
        given = (payment.currency, subscription.currency)
        codes = {currency_code(one) for one in given} - {""}
        is_fee = payment.amount is not None and payment.amount == subscription.amount
        return is_fee and len(codes) < 2
    return True


def conflict(payment: Payment, subscription: Subscription, cancelled: date) -> Alert:
    first, last = earliest(payment.date), subscription.last_charge
    severity: Severity = "warning"
    final = f", and after the final charge {on(last)}" if last else ""
    if last and first <= latest(last):
        severity, final = "info", f", and may not be the final charge {on(last)}"
    verdict, unknown = "conflicts", ""
    advice = "ask for a refund" if payment.status == "paid" else "stop the payment"
    if first <= max(latest(cancelled), latest(last or cancelled)):
        dates = {"the payment": payment.date, "the cancellation": cancelled}
        verdict, unknown = "may conflict", doubt(dates | {"the final charge": last})
        advice += " if it is not owed"
    message = (
        f"Charge after cancelling: {describe(payment)} {verdict} with cancelling "
        f"{whose(subscription)} {subscription.name} {on(cancelled)}: it "
        f"{comes_after(payment, cancelled)}{final}.{unknown} "
        f"Confirm the cancellation with them, and {advice}."
    )
    return Alert(severity, message, [subscription, payment])
