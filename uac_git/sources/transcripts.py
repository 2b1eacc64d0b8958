"""Typed or pasted transcripts: "Name: text", with dates above or before the turns."""

import re
from collections import Counter
from collections.abc import Collection

from uac_git.model.dates import DATE, Moment, proven_order, read_moment
from uac_git.model.errors import InputError
from uac_git.model.settings import DateOrder
from uac_git.sources.conversation import (
    BAD_DATE,
    MACHINE,
    Conversation,
    Source,
    Turn,
    Voice,
)
from uac_git.sources.phrases import PHRASES
from uac_git.sources.unseen import as_seen

FORMAT = "transcript"

_HEADING = re.compile(rf"[\s#*=\[(-]*(?:date:\s*)?({DATE})[\s#*=\]):-]*", re.IGNORECASE)
# `\w` lacks the vowel signs of Indian scripts and of Thai.
_IN_NAME = r"[\w\u0900-\u0e4e.'’-]"
_TURN = re.compile(
    rf"\s?(?:[\[(]?(?P<before>{DATE})[\])]?[\s,:-]{{1,4}}"
    r"|\[\d\d?:\d\d[^\]]{0,6}\] ?)?"
    rf"\*{{0,2}}(?P<name>[^\W\d_]{_IN_NAME}{{0,30}}(?: {_IN_NAME}{{1,30}}){{0,3}})"
    rf"(?: ?[\[(](?P<after>{DATE})[\])])?\*{{0,2}} ?[:：](?!//|\d\d)\*{{0,2}}",
    re.IGNORECASE,
)
_OWNERS = {"user", "human", "me", "you", "you said"}
_ASSISTANTS = {
    "assistant",
    "ai",
    "bot",
    "model",
    "claude",
    "chatgpt",
    "chatgpt said",
    "gpt",
    "gemini",
    "copilot",
}
_MACHINES = {"system", "developer", "tool", "function"}
_NOT_NAMES = {
    "title",
    "subject",
    "topic",
    "participants",
    "note",
    "ps",
    "edit",
    "update",
}


_SPEECH = re.compile(
    r"\b(?:i|im|my|we|you|hi|hey|hello|thanks|ok|yes)\b|[?!？！]|[.。]\s*$",
    re.IGNORECASE,
)
_ROLE_HEADING = re.compile(
    rf"^(?:#+ |\*\*)({'|'.join(sorted(_OWNERS | _ASSISTANTS | _MACHINES))})[*: ]*$",
    re.IGNORECASE | re.MULTILINE,
)


def with_plain_labels(text: str) -> str:
    """A label that an unseen character hides would give its words to the turn above."""

    def is_label(line: str) -> bool:
        return bool(_TURN.match(line) or (len(line) < 120 and _HEADING.fullmatch(line)))

    lines = ((line, as_seen(line)) for line in text.split("\n"))
    return "\n".join(
        seen if seen != line and is_label(seen) and not is_label(line) else line
        for line, seen in lines
    )


def has_roles(lines: list[str]) -> bool:
    """Whether the owner and an assistant both speak, or it opens with "User:"."""
    labels = _labels(lines)
    words = set(labels)
    if labels and labels[0] in _OWNERS:
        return True
    return bool(words & _OWNERS and words & _ASSISTANTS)


def is_transcript(lines: list[str], owners: Collection[str]) -> bool:
    """Not a note with a few lines such as "Mood: tired"."""
    labels = _labels(lines)
    speakers = _speakers(lines, owners) - set(PHRASES["note_labels"])
    turns = Counter(label for label in labels if label in speakers)
    is_owners = not turns.keys().isdisjoint({*_OWNERS, *map(str.casefold, owners)})
    if not (is_owners or turns.keys() & _ASSISTANTS or _is_speech(lines, speakers)):
        return False
    if turns.total() * 3 >= len(labels) > 0:
        return True
    if is_owners and (len(turns) > 1 or labels[0] in turns):
        return True
    # People who take turns, or an assistant that speaks again.
    again = {label for label, number in turns.items() if number > 1}
    return bool(again & _ASSISTANTS) or (len(again) > 1 and labels[0] in turns)


def labelled_headings(text: str) -> str | None:
    """A chat saved as Markdown, with each "## User" turned into "User:"."""
    roles = {role.casefold() for role in _ROLE_HEADING.findall(text)}
    is_chat = roles & _OWNERS and roles & _ASSISTANTS
    return _ROLE_HEADING.sub(r"\1:", text) if is_chat else None


def _is_speech(lines: list[str], speakers: set[str]) -> bool:
    """Not a list such as "Cardiologist: Dr Patel"."""
    return any(
        turn["before"] or turn["after"] or _SPEECH.search(turn.string, turn.end())
        for turn in filter(None, map(_TURN.match, lines))
        if turn["name"].casefold() in speakers
    )


def _labels(lines: list[str]) -> list[str]:
    """For each line of the body, its label or nothing."""
    rows = filter(str.strip, lines)
    body = (
        row
        for row in rows
        if not row.startswith("#") and not (len(row) < 120 and _HEADING.fullmatch(row))
    )
    return [
        turn["name"].casefold() if (turn := _TURN.match(row)) else "" for row in body
    ]


def read_transcript(
    text: str, name: str, order: DateOrder | None, owners: Collection[str]
) -> Source:
    # Each turn's label, its date as written, and its lines.
    turns: list[tuple[str, str | None, list[str]]] = []
    day = None
    skipped: Counter[str] = Counter()
    lines = text.split("\n")
    speakers = _speakers(lines, owners)
    for line in lines:
        if len(line) < 120 and (heading := _HEADING.fullmatch(line)):
            day = heading[1]
        elif (found := _TURN.match(line)) and found["name"].casefold() in speakers:
            day = found["before"] or found["after"] or day
            turns.append((found["name"], day, [line[found.end() :]]))
        elif turns:
            turns[-1][2].append(line)
        elif line.strip():
            skipped["above the first turn"] += 1
    # A heading or two may stand above a transcript. More is some other kind of text.
    if not turns or skipped.total() > max(3, len(turns)):
        raise InputError(
            'it mixes "Name: text" turns with other text; '
            "remove what stands above the first turn"
        )
    spoken, bad_dates = [], []
    order = order or proven_order(day for _, day, _ in turns)
    for label, day, body in turns:
        when = read_moment(day, order) if day else None
        if label.casefold() in _MACHINES:
            skipped[MACHINE] += 1
        elif day and not when:
            skipped[BAD_DATE] += 1
            bad_dates.append(day)
        elif said := "\n".join(body).strip():
            spoken.append(_turn(label, said, when))
    return Source(name, FORMAT, [Conversation(spoken)], skipped, bad_dates=bad_dates)


def _speakers(lines: list[str], owners: Collection[str]) -> set[str]:
    """Which labels are names, and not the start of a line such as "Note: …"."""
    labels = [found["name"] for line in lines if (found := _TURN.match(line))]
    # In a file of "User:" turns, "You:" is an assistant's sample dialogue.
    owner = [label.casefold() for label in labels if label.casefold() in _OWNERS][:1]
    roles = {*owner, *_ASSISTANTS, *_MACHINES, *(name.casefold() for name in owners)}
    speakers = set()
    in_reply = False
    for label in labels:
        word = label.casefold()
        # An assistant's own "Dose: 500 mg" must not become something a person said.
        if word in roles or (_is_name(label) and not in_reply):
            speakers.add(word)
            in_reply = word in _ASSISTANTS | _MACHINES
    return speakers


def _is_name(label: str) -> bool:
    words = label.split()
    is_sentence = len(words) > 1 and words[-1].islower() and not label.islower()
    return not (is_sentence or label.casefold() in _NOT_NAMES or len(words) > 3)


def _turn(label: str, text: str, when: Moment | None) -> Turn:
    word = label.casefold()
    if word in _OWNERS:
        return Turn("user", text, None, when)
    voice: Voice = "assistant" if word in _ASSISTANTS else "person"
    return Turn(voice, text, label, when)
