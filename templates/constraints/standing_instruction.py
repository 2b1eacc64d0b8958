"""Warns when a payment goes against a standing instruction."""

from datetime import date

from domains.finance import Instruction, Payment, instructions, payments
from reference.money import covers, describe, recent
from uac import Alert, earliest, latest, same_person, same_thing, spell, whose


def check(today: date) -> list[Alert]:
    return [
        conflict(payment, instruction)
        for payment in recent(payments, today)
        for instruction in instructions
        if same_person(payment, instruction)
        and earliest(payment.date) >= latest(instruction.since or date.min)
        and covers(instruction.scope, payment)
        and breaks(payment, instruction)
    ]


def breaks(payment: Payment, instruction: Instruction) -> bool:
    if instruction.kind == "never pay":
        return True
    # With either account unknown, nothing shows that it is the wrong one.
    if not payment.account or not instruction.account:
        return False
    named = same_thing(payment.account, instruction.account)
    return named if instruction.kind == "never from" else not named


def conflict(payment: Payment, instruction: Instruction) -> Alert:
    scope, account = instruction.scope, instruction.account
    what = "anything" if scope.lower() == "everything" else scope
    order = {
        "never pay": f"never to pay {what}",
        "never from": f"never to pay {what} from {account}",
        "only from": f"to pay {scope} only from {account}",
    }[instruction.kind]
    since = f" (since {spell(instruction.since)})" if instruction.since else ""
    advice = "Ask to reverse it" if payment.status == "paid" else "Stop or change it"
    message = (
        f"Standing instruction: {describe(payment)} conflicts with "
        f"{whose(instruction)} instruction {order}{since}. "
        f"{advice}, or withdraw the instruction."
    )
    return Alert("warning", message, [instruction, payment])
