"""Scripted replies about a garden, which no template knows."""

from benchmarks.agent_tools import PLANTS
from tests.shell import set_edit

THIRST = '''"""A plant has gone a week without water."""
from datetime import date
from domains.garden import plants
from uac import Alert, days_between
def check(today: date) -> list[Alert]:
    return [Alert('warning', f'Water the {p.name}.', [p]) for p in plants if p.watered and days_between(p.watered, today) > 7]
'''  # noqa: E501
# Without the test for None, mypy refuses it.
UNTYPED_THIRST = THIRST.replace("p.watered and ", "")


def fact_ids(call):
    return [fact["id"] for fact in call.payload["facts"]]


def rule(source=THIRST, name="thirst", quiet="2025-06-05"):
    values = [
        {"field": "name", "value": "fern"},
        {"field": "watered", "value": "2025-06-01"},
    ]
    records = [{"collection": "plants", "values": values}]
    return {
        "name": name,
        "source": source,
        "fires": {"today": "2025-06-20", "records": records},
        "quiet": {"today": quiet, "records": records},
    }


def garden(*drafts):
    """Types a fig, asks for a rule, and then offers these drafts of it in turn."""

    def script(call):
        facts = call.kind != "memorize" and fact_ids(call)
        if call.kind == "structure":
            fig = set_edit("plants", facts, name="fig", watered="2025-06-01")
            wish = {"purpose": "Warn after a week without water.", "facts": facts}
            return {"edits": [PLANTS, fig], "wanted_rules": [wish] if drafts else []}
        if call.kind == "rule":
            return {"rules": [drafts[min(len(call.turns), len(drafts)) - 1]]}
        return None

    return script
