"""A chat assistant with long-term memory.

Set ANTHROPIC_API_KEY, run `uac-git init alice`, then `python assistant.py alice`.
"""

import os
import sys
from datetime import datetime
from typing import Any

import anthropic

from uac_git import Memory, Tools, UacError


def reply(
    client: anthropic.Anthropic, system: str, tools: Tools, messages: list[Any]
) -> str:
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


def dated(role: str, text: str) -> dict[str, str]:
    now = datetime.now().astimezone().isoformat()
    return {"role": role, "content": text, "timestamp": now}


def chat(memory: Memory) -> None:
    client, tools = anthropic.Anthropic(), Tools(memory)
    # The manifest holds today's alerts, so the assistant can warn before it is asked.
    system = f"You are a personal assistant.\n\n{tools.system_prompt()}"
    messages: list[Any] = []
    transcript = []
    try:
        print("Say something. Ctrl-D ends the chat.")
        for line in filter(str.strip, sys.stdin):
            messages.append({"role": "user", "content": line})
            transcript.append(dated("user", line))
            print(answer := reply(client, system, tools, messages))
            transcript.append(dated("assistant", answer))
    finally:
        # Whatever the model did not think to remember is kept all the same.
        for alert in memory.ingest(transcript).raised if transcript else []:
            print(f"{alert.severity}: {alert.message}")


if __name__ == "__main__":
    try:
        if len(sys.argv) != 2 or not os.environ.get("ANTHROPIC_API_KEY"):
            raise UacError("set ANTHROPIC_API_KEY, and name a memory's folder")
        chat(Memory(sys.argv[1]))
    except (UacError, anthropic.AnthropicError) as error:
        print(f"assistant: {error}", file=sys.stderr)
        sys.exit(2)
