"""Every command's name, module and summary, so that only the one that runs is imported.

A summary is the first sentence of the command's docstring, and a test holds it so.
"""

GROUPS = {
    "Start": {
        "init": ("starting", "Create an empty memory in ./NAME."),
        "demo": (
            "starting",
            "Build an example memory from a few months of invented chat.",
        ),
        "engine": (
            "engine",
            "List the engines that can read your chats, or try one and keep it.",
        ),
    },
    "Store": {
        "ingest": (
            "writing",
            "Store chats, tables, calendars or contacts from files, folders, zips or"
            " stdin.",
        ),
        "remember": ("writing", "Store one statement by the owner."),
        "structure": ("writing", "Turn pending facts into typed code."),
    },
    "See and correct": {
        "ui": ("serving", "See and correct the memory in your browser."),
        "list": (
            "records",
            "Show what the memory knows: a summary, or all of one collection or"
            " domain.",
        ),
        "edit": ("records", "Correct a record."),
        "delete": ("records", "Remove records."),
        "confirm": ("records", "Say that records are right."),
        "forget": (
            "audit",
            "Take back what was said: a fact, a message, or all behind a record.",
        ),
        "undo": (
            "audit",
            "Take back a commit; by default, all that the last command stored.",
        ),
    },
    "Warn": {
        "check": ("alerts", "Run the rules and print the alerts."),
        "review": ("review", "Answer what the memory is unsure of."),
        "ack": ("alerts", "Silence an alert."),
        "notify": ("notify", "Send the new alerts by mail, chat or webhook."),
        "rule": ("rules", "Add, list and remove rules."),
        "pack": ("packs", "Add, list and remove an application's types and rules."),
    },
    "Recall": {
        "query": (
            "looking",
            "Run Python over the collections and `facts`, and print the last"
            " expression.",
        ),
        "search": ("recall", "Find facts and messages by meaning and by words."),
        "context": (
            "recall",
            "Print what an agent should have in its prompt for this question.",
        ),
        "ask": (
            "recall",
            "Answer a question, with its sources and the code that was run.",
        ),
        "manifest": (
            "looking",
            "Print the collections and today's alerts, for an agent's prompt.",
        ),
        "show": ("looking", "Print a domain's Python."),
    },
    "Audit": {
        "status": ("looking", "Count the messages, facts and records."),
        "why": (
            "audit",
            "Trace a record, fact, message or alert to who said what, and when.",
        ),
        "diff": (
            "audit",
            "Show how records and rules changed; by default, the latest change.",
        ),
        "verify": (
            "looking",
            "Run the gate on everything, and look for lines lost from history.",
        ),
    },
    "Carry and erase": {
        "sync": ("audit", "Pull, merge and push."),
        "export": (
            "records",
            "Write everything to a zip: a git bundle, and the records as JSON.",
        ),
        "erase": ("audit", "Remove messages, and all that came of them, from history."),
    },
    "Agents and many users": {
        "connect": (
            "agents",
            "Set up Claude Code, or print the configuration for another client.",
        ),
        "mcp": (
            "agents",
            "Serve the memory to an agent over MCP, on standard input and output.",
        ),
        "pending": (
            "looking",
            "Print what waits to be typed, for an agent to answer with `apply`.",
        ),
        "apply": ("writing", "Store an agent's reply to `pending`."),
        "serve": ("serving", "Serve a folder of memories over HTTP."),
        "token": ("serving", "Print a new bearer token for `serve`."),
        "fleet": (
            "fleet",
            "Run a command for many users, and print one JSON line each.",
        ),
    },
    "Shell": {
        "completion": (
            "starting",
            "Print the script that completes commands in your shell.",
        ),
    },
}
_HIDDEN = {"hook": "hook", "agent-hook": "agents"}
MODULES = _HIDDEN | {
    name: module for group in GROUPS.values() for name, (module, _) in group.items()
}
