"""The example conversations, as if they had ended yesterday."""

import json
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from uac_git.model.shipped import EXAMPLES
from uac_git.store.git import Git

OWNER = "Nadia"
QUERY = 'len([t for t in trips if t.status == "booked" and t.start < today])'


def demo_conversations(today: date) -> list[dict[str, Any]]:
    """They give dates in relative words, so moving them keeps the alerts live."""
    conversations = json.loads((EXAMPLES / "demo.json").read_bytes())
    days = [date.fromisoformat(conversation["date"]) for conversation in conversations]
    shift = today - timedelta(1) - max(days)
    return [
        c | {"date": str(day + shift)}
        for c, day in zip(conversations, days, strict=True)
    ]


def git_output(root: Path, command: str, *args: str) -> str:
    return Git(root).text(command, "--no-color", "--no-ext-diff", *args)
