"""How much is sent to a model for one new conversation, as the memory grows."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.datasets import invented_life
from benchmarks.loopback import KEY, serving
from uac_git import Memory

NEWS = [
    "I booked Tokyo for 3 to 17 March, and Sam is coming along.",
    "We moved the Lisbon trip to May.",
    "I bought Priya a camera for 250 dollars.",
    "My dentist prescribed me amoxicillin.",
]


def bytes_sent(facts: int) -> int:
    with TemporaryDirectory() as folder, serving() as loopback:
        path = Memory.init(Path(folder, "alice")).path
        Memory(path, engine="offline").ingest(invented_life(facts))
        memory = Memory(path, engine="claude", endpoint=loopback.url)
        memory.ingest([{"role": "user", "content": t} for t in NEWS], date="2025-02-01")
        return sum(len(json.dumps(call.body)) for call in loopback.calls)


if __name__ == "__main__":
    os.environ["ANTHROPIC_API_KEY"] = KEY
    small, large = bytes_sent(2_000), bytes_sent(20_000)
    print(
        f"{small:,} bytes at 2,000 facts, {large:,} at 20,000: {large / small:.2f}"
        " times"
    )
