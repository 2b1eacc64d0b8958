"""Did this end? A statement that may end a record, and that no engine took for it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from uac_git.engines.batches import stems
from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.lexicon import WORDS, find_names, key_of, places
from uac_git.model.doubts import FOREVER, Change, Doubt, holds_until
from uac_git.model.ids import make_id
from uac_git.model.lifetime import is_current
from uac_git.model.lines import Fact
from uac_git.model.reference import reference
from uac_git.model.schema import Record, Value
from uac_git.model.times import instant
from uac_git.questions.cues import ENDINGS, NEVER_BEGAN, ending_in
from uac_git.questions.names import names_in
from uac_git.questions.wording import titled
from uac_git.replay.state import State

# What stands in for a name, as in "sent it in" and "finished the course".
_STAND_IN = re.compile(
    r"\b(?:course|antibiotics?|pills|tablets|meds|medicines?"
    r"|medications?|trip|flights?|holiday|vacation|booking|appointment|forms?"
    r"|paperwork|application|payment|transfer|subscription|baby|birth|born"
    r"|miscarri\w+)\b"
)
_PRONOUN = re.compile(r"\b(?:it|that|them|those)\b")
_NEAR = 25
_TERSE_WORDS = 4
# How long after its last mention a record can be meant by a stand-in. With no alert to
# go by, that is only a trip, whose count would be wrong.
_DAYS_FOR_A_NOUN, _DAYS_FOR_A_PRONOUN, _DAYS_WITHOUT = 366, 90, 14
_MOST_RECORDS, _MOST_QUOTES = 200, 3
# One of these that was called off stays wrong once its day has passed.
_COUNTED = ("trips", "payments")
_OUTCOMES = dict.fromkeys(("trips", "events", "payments"), "cancelled") | {
    "deadlines": "done"
}


def endings(state: State, facts: Sequence[Fact], day: date) -> Iterator[Doubt]:
    untyped = {fact.id for fact in state.untyped} if facts else ()
    hints: dict[str, list[tuple[Fact, re.Match[str]]]] = defaultdict(list)
    for fact in (fact for fact in facts if fact.id in untyped):
        for collection in ENDINGS.keys() & state.types.keys():
            if cue := ending_in(fact.text, collection):
                hints[collection].append((fact, cue))
    open_records: dict[str, list[Record]] = defaultdict(list)
    for record in state.records.values() if hints else ():
        since = date.min if record.collection in _COUNTED else day
        if record.collection in hints and is_current(record, since):
            open_records[record.collection].append(record)
    for collection, records in open_records.items():
        if state.types[collection].standard:
            yield from _of_collection(state, records, hints[collection])


def _of_collection(
    state: State, records: list[Record], hints: list[tuple[Fact, re.Match[str]]]
) -> Iterator[Doubt]:
    collection = records[0].collection
    records = sorted(records, key=lambda record: instant(record.said))[-_MOST_RECORDS:]
    clues = {record.id: _clues_of(record) for record in records}
    found: dict[str, list[Fact]] = defaultdict(list)
    pointed_at: set[str] = set()
    for fact, cue in hints[-_MOST_RECORDS:]:
        earlier = [r for r in records if _could_end(state, fact, r)]
        words = _clues(fact.text, collection) if earlier else set()
        named = [record for record in earlier if clues[record.id] & words]
        if named:
            pointed_at.update(record.id for record in named)
        elif earlier and (reach := _reach(fact, cue, collection, words)):
            named = [r for r in earlier if _days(r, fact) <= reach]
            if collection == "trips" and _days(earlier[-1], fact) <= _DAYS_WITHOUT:
                pointed_at.add(earlier[-1].id)
        for record in named:
            found[record.id].append(fact)
    for name, facts in found.items():
        record = state.records[name]
        # Payments are many, and only an alert makes one worth a question.
        needs_alert = name not in pointed_at or collection == "payments"
        yield _doubt(record, facts, needs_alert)


def _could_end(state: State, fact: Fact, record: Record) -> bool:
    last = state.facts[record.facts[-1]]
    place = (instant(fact.said), state.messages[fact.message].position, fact.span)
    if place <= (instant(last.said), state.messages[last.message].position, last.span):
        return False
    was_ahead = not fact.said or is_current(record, date.fromisoformat(fact.said[:10]))
    return was_ahead or record.collection == "payments"


def _days(record: Record, fact: Fact) -> int:
    if not (record.said and fact.said):
        return 0
    first, last = (date.fromisoformat(said[:10]) for said in (record.said, fact.said))
    return (last - first).days


def _reach(fact: Fact, cue: re.Match[str], collection: str, clues: set[str]) -> int:
    """How many days back its stand-in can point. None, if it names another thing."""
    if collection == "allergies" or any(":" in clue for clue in clues):
        return 0
    folded = fold(fact.text)
    around = folded[max(0, cue.start() - _NEAR) : cue.end() + _NEAR]
    if _STAND_IN.search(around):
        return _DAYS_FOR_A_NOUN
    is_terse = len(WORD.findall(folded)) <= _TERSE_WORDS
    return _DAYS_FOR_A_PRONOUN if is_terse or _PRONOUN.search(around) else 0


def _clues_of(record: Record) -> set[str]:
    name = str(next(iter(record.values.values()), ""))
    country = record.values.get("country")
    return _clues(name, record.collection) | ({f"in:{country}"} if country else set())


def _clues(text: str, collection: str) -> set[str]:
    """Words that tell one record from another, and the drugs or countries they mean."""
    plain = _STAND_IN.sub(" ", ENDINGS[collection].sub(" ", fold(text)))
    words = (w for w in WORD.findall(plain) if w.isalpha() and w not in WORDS.vague)
    clues = stems(" ".join(words))
    if collection in ("medications", "allergies"):
        drugs = (name.meant for name in names_in(text) if name.kind == "drug")
        meant = (one for d in drugs for one in reference("medicine").ingredients(d))
        clues |= {f"drug:{min(one)}" for one in meant if len(one) == 1}
    elif collection == "trips":
        found = (
            n.text for n in find_names(text, places()) if n.text not in WORDS.vague
        )
        clues |= {f"in:{places()[key_of(name)].country}" for name in found}
    return clues


def _doubt(record: Record, facts: Sequence[Fact], needs_alert: bool) -> Doubt:
    values, outcome = _ending(record, facts[-1])
    cited = [fact.id for fact in facts]
    return Doubt(
        make_id("q", "ended", record.id),
        "ended",
        "info",
        f"Did this end? {titled(record)} still stands, and a later statement may mean"
        f" that it is over. Yes {outcome}.",
        facts=tuple(cited),
        quoted=(record.facts[0], *cited[-_MOST_QUOTES:]),
        yes=(Change(record.id, values),),
        record=record.id,
        needs_alert=needs_alert,
        until=FOREVER if record.collection in _COUNTED else holds_until(record),
        said=(facts[-1].said or "")[:10],
    )


def _ending(record: Record, fact: Fact) -> tuple[dict[str, Value] | None, str]:
    """With no values, the record is deleted."""
    collection = record.collection
    if status := _OUTCOMES.get(collection):
        return {"status": status}, f"marks it {status}"
    if not fact.said or NEVER_BEGAN.search(fold(fact.text)):
        return None, "deletes it"
    said = date.fromisoformat(fact.said[:10])
    if collection == "subscriptions":
        return {"cancelled": str(said)}, f"marks it cancelled on {said}"
    # What is already stopped was last taken before that day.
    eve = str(max(said, date.min + timedelta(1)) - timedelta(1))
    if collection in ("medications", "conditions") and eve >= str(
        record.values.get("start", "")
    ):
        return {"end": eve}, f"ends it on {eve}"
    return None, "deletes it"
