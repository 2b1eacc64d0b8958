"""A chat assistant with long-term memory.

Set ANTHROPIC_API_KEY, run `uac-git init alice`, then `python assistant.py alice`.
"""

import sys
from datetime import datetime
from typing import Any

import anthropic

from uac_git import Memory, Tools

memory = Memory(sys.argv[1])
tools = Tools(memory)
client = anthropic.Anthropic()
# The manifest holds today's alerts, so the assistant can warn before it is asked.
system = f"You are a personal assistant.\n\n{tools.system_prompt()}"
messages: list[Any] = []
transcript: list[dict[str, str]] = []


def note(role: str, text: str) -> None:
    now = datetime.now().astimezone().isoformat()
    transcript.append({"role": role, "content": text, "timestamp": now})


def reply() -> str:
    while True:
        response = client.messages.create(
            model="claude-sonnet-5-5",
            max_tokens=8000,
            system=system,
            tools=tools.definitions,
            messages=messages,
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(b.text for b in response.content if b.type == "text")
        calls = [block for block in response.content if block.type == "tool_use"]
        messages.append({"role": "user", "content": [tools.run(c) for c in calls]})


try:
    print("Say something. Ctrl-D ends the chat.")
    for line in filter(str.strip, sys.stdin):
        messages.append({"role": "user", "content": line})
        note("user", line)
        print(answer := reply())
        note("assistant", answer)
finally:
    # Whatever the model did not think to remember is kept all the same.
    for alert in memory.ingest(transcript).raised if transcript else []:
        print(f"{alert.severity}: {alert.message}")
