import pytest

from tests.templates.scenes import TODAY, expect, messages


def paid(payee="Ironleaf", amount="54.99", date=TODAY, **more):
    row = {"payee": payee, "amount": amount, "date": date}
    return row | {"currency": "USD", "status": "paid"} | more


def cancelled(payment, *others, **more):
    gym = {"name": "Ironleaf gym membership", "cancelled": "2025-03-31"} | more
    return {"subscriptions": [gym, *others], "payments": [payment]}


def closed(payment, *others):
    savings = {"name": "Chase savings", "closed": "2025-06-01"}
    return {"accounts": [savings, *others], "payments": [payment]}


def limited(period, *payments, **more):
    limit = {"scope": "dining", "amount": "300", "currency": "USD", "period": period}
    return {"limits": [limit | more], "payments": payments}


def meal(amount, date=TODAY, **more):
    return paid("Luigi's", amount, date, category="dining", **more)


def told(kind, payment, **more):
    instruction = {"scope": "rent", "kind": kind, "account": "work card"} | more
    return {"instructions": [instruction], "payments": [payment]}


def test_the_messages_tell_the_whole_story():
    assert messages("charge_after_cancelling", **cancelled(paid())) == [
        "Charge after cancelling: your payment of $54.99 for Ironleaf on 10 June 2025 "
        "conflicts with cancelling your Ironleaf gym membership on 31 March 2025: it "
        "comes 71 days later. Confirm the cancellation with them, and ask for a refund."
    ]
    rent = paid("rent", "1200", "2025-07", account="Chase savings", status="planned")
    assert messages("closed_account", **closed(rent)) == [
        "Closed account: your planned payment of $1,200 for rent from Chase savings in "
        "July 2025 conflicts with closing your Chase savings on 1 June 2025: it comes "
        "at least 30 days later. It may bounce; move it to an open account."
    ]
    meals = limited("month", meal("120.50", "2025-06-01"), meal("200"))
    assert messages("spending_limit", **meals) == [
        "Over a limit: the total of $320.50 in 2 payments in June 2025 (the largest is "
        "your payment of $200 for Luigi's on 10 June 2025) conflicts with your limit "
        "of $300 a month for dining: it is $20.50 over. Review the spending, or have "
        "the limit raised."
    ]
    assert messages("standing_instruction", **told("only from", rent)) == [
        "Standing instruction: your planned payment of $1,200 for rent from Chase "
        "savings in July 2025 conflicts with your instruction to pay rent only from "
        "work card. Stop or change it, or withdraw the instruction."
    ]


def test_charges_after_cancelling():
    prime = {"name": "Amazon Prime", "amount": "14.99"}
    expect(
        "charge_after_cancelling",
        warning={
            "planned": cancelled(paid(date="2025-07-01", status="planned")),
            "after the last": cancelled(paid(), last_charge="2025-05-10"),
            "that month": cancelled(paid(), cancelled="2025-06"),
            "60 days ago": cancelled(paid(date="2025-04-11")),
            "a shop's fee": cancelled(paid("Amazon", "14.99"), **prime),
        },
        quiet={
            "that day": cancelled(paid(), cancelled=TODAY),
            "the last": cancelled(paid(), last_charge=TODAY),
            "refunded": cancelled(paid(status="refunded")),
            "61 days ago": cancelled(paid(date="2025-04-10")),
            "rejoined": cancelled(paid(), cancelled=None),
            "the new gym": cancelled(paid("gym"), {"name": "Peak gym"}),
            "shopping": cancelled(paid("Amazon"), **prime),
            "another's": cancelled(paid(who="Mia")),
        },
    )


def test_payments_from_a_closed_account():
    expect(
        "closed_account",
        warning={"the only one": closed(paid(account="my Chase account"))},
        quiet={
            "another account": closed(paid(account="Chase checking")),
            "either": closed(paid(account="Chase"), {"name": "Chase checking"}),
            "that day": closed(paid(account="Chase savings", date="2025-06-01")),
            "stopped": closed(paid(account="Chase savings", status="cancelled")),
            "no account": closed(paid()),
        },
    )


def test_limits():
    expect(
        "spending_limit",
        warning={
            "one payment": limited("payment", meal("300.01")),
            "a week ago": limited("payment", meal("301", "2025-06-03")),
            "one day": limited("day", meal("200"), meal("150", currency=None)),
            "last week": limited(
                "week", meal("200", "2025-06-02"), meal("200", "2025-06-08")
            ),
            "one year": limited("year", meal("200", "2025-01"), meal("200")),
            "rough but alone": limited("day", meal("301", "2025-07")),
            "any currency": limited("day", meal("301", currency="EUR"), currency=None),
            "everything": limited("day", paid(amount="301"), scope="everything"),
            "an account": limited(
                "day", paid(amount="301", account="Zelle"), scope="Zelle"
            ),
        },
        info={
            "rough days": limited(
                "day", meal("200", "2025-07"), meal("201", "2025-07")
            ),
        },
        quiet={
            "equal": limited("month", meal("100"), meal("200")),
            "each under": limited("payment", meal("200"), meal("201")),
            "two weeks": limited("week", meal("200", "2025-06-08"), meal("200")),
            "last month": limited("month", meal("400", "2025-05-31")),
            "in euros": limited("day", meal("400", currency="EUR")),
            "mixed": limited(
                "day", meal("200"), meal("200", currency="EUR"), currency=None
            ),
            "refunded": limited("day", meal("400", status="refunded")),
            "out of scope": limited("day", paid(amount="400")),
            "no amount": limited("day", meal(None)),
            "another's": limited("day", meal("400", who="brother")),
        },
    )


def test_standing_instructions():
    on_work, on_own = paid("rent", account="work Visa"), paid(
        "rent", account="personal card"
    )
    expect(
        "standing_instruction",
        warning={
            "never pay": told("never pay", on_own),
            "never from": told("never from", on_work),
            "only from": told("only from", on_own),
            "everything": told("never from", on_work, scope="everything"),
        },
        quiet={
            "from another": told("never from", on_own),
            "from that one": told("only from", on_work),
            "from somewhere": told("only from", paid("rent")),
            "out of scope": told("never pay", paid()),
            "before it": told("never pay", on_own, since="2025-06-11"),
            "long past": told("never pay", paid("rent", date="2025-01-01")),
        },
    )


def test_a_limit_at_a_merchant_covers_that_merchant_alone():
    def at(scope, payee, **more):
        return limited("month", paid(payee, "400", **more), scope=scope)

    expect(
        "spending_limit",
        warning={
            "plain": at("Amazon", "Amazon.com"),
            "in words": at("all my spending at Amazon", "Amazon Marketplace"),
            "with a category": at("groceries at Tesco", "Tesco Express"),
            "an account": at("checking at Chase", "Shell", account="Chase checking"),
            "all spending": at("all spending", "Shell"),
        },
        quiet={
            "elsewhere": at("everything at Amazon", "Shell"),
            "that category elsewhere": at(
                "groceries at Tesco", "Aldi", category="groceries"
            ),
            "its card elsewhere": at("Amazon", "Shell", account="Amazon Visa"),
            "another's card elsewhere": at("at Target", "Shell", account="Target card"),
        },
    )


def test_a_currency_is_the_same_by_sign_or_code_and_no_other():
    expect(
        "spending_limit",
        warning={
            "HK$": limited("day", meal("400", currency="HK$"), currency="hkd"),
            "$": limited("day", meal("200", currency="$"), meal("201"), currency=None),
        },
        quiet={
            sign: limited("day", meal("400", currency=sign)) for sign in ("HK$", "R$")
        },
    )
    prime = {"name": "Amazon Prime", "amount": "14.99", "currency": "BRL"}
    assert not messages(
        "charge_after_cancelling", **cancelled(paid("Amazon", "14.99"), **prime)
    )


def test_a_sum_says_what_it_assumed_and_left_out():
    meals = meal("200"), meal("150", currency=None), meal("90", currency="R$")
    (message,) = messages("spending_limit", **limited("day", *meals))
    assert "takes 1 payment with no currency to be in USD" in message
    assert "leaves out 1 payment in another currency" in message


def test_an_instruction_covers_payments_until_its_end():
    def ending(until, **more):
        return told("never pay", paid("rent"), until=until, **more)

    expect(
        "standing_instruction",
        warning={
            "its last day": ending(TODAY),
            "that month": ending("2025-06"),
            "given again": ending("2025-03-01", since="2025-05-01"),
            "broken in time": told(
                "never pay", paid("rent", date="2025-06-01"), until="2025-06-05"
            ),
        },
        quiet={
            "ended": ending("2025-06-09", since="2025-01-01"),
            "last month": ending("2025-05"),
        },
    )
    [message] = messages("standing_instruction", **ending("2025-06"))
    assert "may conflict" in message and "its end (June 2025)" in message


def test_a_subscription_on_a_closed_account():
    def charging(*others, closed="2025-06-01", **more):
        return {
            "accounts": [{"name": "Chase savings", "closed": closed}, *others],
            "subscriptions": [{"name": "Netflix", "account": "Chase"} | more],
        }

    expect(
        "subscription_account",
        warning={
            "running": charging(),
            "about to close": charging(closed="2025-07-01"),
            "a final charge": charging(
                cancelled="2025-05-01", last_charge="2025-06-20"
            ),
        },
        quiet={
            "cancelled": charging(cancelled="2025-06-05"),
            "ends first": charging(closed="2025-08-01", cancelled="2025-07-01"),
            "no account": charging(account=None),
            "another account": charging(account="Ally"),
            "maybe the open one": charging({"name": "Chase checking"}),
            "another's": charging(who="Mia"),
        },
    )
    assert messages("subscription_account", **charging()) == [
        "Closed account: paying your Netflix from Chase conflicts with closing your "
        "Chase savings on 1 June 2025. Its next charge may bounce; move it to an open "
        "account."
    ]


def test_bills_that_are_due():
    def bill(due, date=None, status="planned"):
        return {"payments": [paid("water", date=date or due, due=due, status=status)]}

    expect(
        "bill_due",
        warning={
            "in a week": bill("2025-06-17"),
            "a week ago": bill("2025-06-03"),
            "planned too late": bill("2025-08-01", "2025-08-02"),
            "no day planned": bill("2025-06-12", "2025-06"),
        },
        info={
            "planned in time": bill("2025-06-15", "2025-06-12"),
            "this month": bill("2025-06"),
            "maybe too late": bill("2025-08-15", "2025-08"),
        },
        quiet={
            "in 8 days": bill("2025-06-18"),
            "8 days ago": bill("2025-06-02"),
            "paid": bill("2025-06-12", status="paid"),
            "no bill": bill(None, TODAY),
            "next year": bill("2026"),
        },
    )
    assert messages("bill_due", **bill("2025-06-12")) == [
        "Bill due: your planned payment of $54.99 for water on 12 June 2025 is due on "
        "12 June 2025, in 2 days. Pay it, or say that it is paid."
    ]


@pytest.mark.parametrize(
    "scope, payee, category, counts",
    [
        ("at Amazon", "AMZN Mktp US*2K4", None, True),
        ("Amazon", "AMAZON.COM*MK1 SEATTLE WA", None, True),
        ("Uber Eats", "UBEREATS 8005928996", None, True),
        ("Walmart", "WAL-MART #1234", None, True),
        ("Trader Joe's", "TRADER JOES #552", None, True),
        ("eating out", "TST* FIG TREE", "Food & Drink", True),
        ("groceries", "REWE 123", "Lebensmittel", True),
        ("Amazon", "AMAZING GRACE CAFE", None, False),
        ("Apple", "APPLEBEES 0042", None, False),
        ("groceries", "TST* FIG TREE", "Food & Drink", False),
        ("fuel", "City Energy", "Gas & Electric", False),
    ],
)
def test_a_limit_knows_a_statements_words(scope, payee, category, counts):
    payment = paid(payee, "350", **({"category": category} if category else {}))
    found = messages("spending_limit", **limited("month", payment, scope=scope))
    assert bool(found) == counts
