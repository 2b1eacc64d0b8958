"""Typed or pasted transcripts: "Name: text", with dates above or before the turns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from uac_git.model.errors import InputError
from uac_git.model.settings import DateOrder
from uac_git.model.times import Moment, parse_moment
from uac_git.sources.conversation import Conversation, Source, Turn, Voice

FORMAT = "transcript"

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_CALENDAR_DAY = "|".join(
    [
        r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}",
        rf"{_DAY}[ -]{_MONTH},?[ -]\d{{2,4}}",
        rf"{_MONTH} {_DAY},? \d{{4}}",
    ]
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m)?(?:Z|[+-]\d\d:?\d\d)?"
_DATE = rf"(?:[a-z]{{3,6}}day,? )?(?:{_CALENDAR_DAY})(?:(?:T|,? (?:at )?){_TIME})?"
_HEADING = re.compile(
    rf"[\s#*=\[(-]*(?:date:\s*)?({_DATE})[\s#*=\]):-]*", re.IGNORECASE
)
_TURN = re.compile(
    rf"\s?(?:[\[(]?(?P<before>{_DATE})[\])]?[\s,:-]{{1,4}}"
    r"|\[\d\d?:\d\d[^\]]{0,6}\] ?)?"
    r"\*{0,2}(?P<name>[^\W\d_][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,3})"
    rf"(?: ?[\[(](?P<after>{_DATE})[\])])?\*{{0,2}} ?[:：](?!//|\d\d)\*{{0,2}}",
    re.IGNORECASE,
)
# Left by copying from a terminal.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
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


def read_transcript(
    text: str, name: str, order: DateOrder | None, owners: Collection[str]
) -> Source:
    turns: list[tuple[Turn, list[str]]] = []
    when: Moment | None = None
    skipped: Counter[str] = Counter()
    lines = re.split(r"\r\n?|\n", _COLOUR.sub("", text))
    speakers = _speakers(lines, owners)
    for line in lines:
        if len(line) < 120 and (heading := _HEADING.fullmatch(line)):
            when = parse_moment(heading[1], order)
        elif (found := _TURN.match(line)) and found["name"].casefold() in speakers:
            if stamp := found["before"] or found["after"]:
                when = parse_moment(stamp, order)
            turns.append((_turn(found["name"], when), [line[found.end() :]]))
        elif turns:
            turns[-1][1].append(line)
        elif line.strip():
            skipped["above the first turn"] += 1
    # A heading or two may stand above a transcript. More is some other kind of text.
    if not turns or skipped.total() > max(3, len(turns)):
        raise InputError(
            'it is not JSON or a "Name: text" transcript; '
            "for one statement of your own, use `uac-git remember`"
        )
    spoken = []
    for turn, body in turns:
        if (turn.name or "").casefold() in _MACHINES:
            skipped["from a system prompt or a tool"] += 1
        elif said := "\n".join(body).strip():
            spoken.append(replace(turn, text=said))
    return Source(name, FORMAT, [Conversation(spoken)], skipped)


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


def _turn(label: str, when: Moment | None) -> Turn:
    word = label.casefold()
    if word in _OWNERS:
        return Turn("user", "", None, when)
    voice: Voice = "assistant" if word in _ASSISTANTS else "person"
    return Turn(voice, "", label, when)
