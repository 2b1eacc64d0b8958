"""What people plainly say of themselves: attributes, tastes, family and pets."""

import re

from uac_git.engines.offline.clauses.clause import Clause
from uac_git.engines.offline.clauses.topics import is_specific, nouns
from uac_git.engines.offline.ledger import Ledger, known
from uac_git.engines.offline.lexicon import PROFILE
from uac_git.engines.offline.travel.destinations import country_in, destinations

# Only a whole clause: "that's why I love it here" is small talk.
_TASTE = re.compile(
    r"(?:i |we |(?=\w+s ))(?:really |also |do )?(?:(?P<likes>love|like|enjoy|adore)"
    r"|(?P<dislikes>hate|dislike|can't stand|don't like)"
    r"|(?P<avoids>avoid|(?:don't|never) (?:eat|drink)))s? (?!\w+ing\b|how)"
    r"(?P<topic>\w+(?: \w+){0,2}?)(?=[.!,]|$)"
)


def recognise_attribute(clause: Clause, ledger: Ledger) -> None:
    for name in ("home", "employer", "job", "diet", "nationality"):
        cue = clause.has(PROFILE[name], clause.quoted_from)
        who = cue and clause.is_firm(cue.start()) and clause.subject(cue.start())
        if cue and who and (values := _attribute(clause, name, cue)):
            values = {"name": name, **values}
            ledger.set(ledger.latest(who, name), values, clause, who=who)


def _attribute(clause: Clause, name: str, cue: re.Match[str]) -> dict[str, str] | None:
    """These words are common, so only known ones may stand between them and someone."""
    held = [n for n in nouns(clause) if n.start <= cue.end() + 1 and n.end >= cue.end()]
    is_verb = name in ("home", "employer")
    start = cue.start() if is_verb or not held else held[0].start
    subjects = [m.end for m in clause.people if m.end < start and not m.owns]
    links = set(clause.words(max(subjects, default=0), start))
    is_being = is_verb or clause.has(PROFILE.being, 0, start)
    if not (held and is_being and links <= PROFILE.links):
        return None
    value = clause.text[cue.end() + 1 : held[-1].end] if is_verb else held[0].text
    if name == "home":
        homes = [p for n, p in destinations(clause) if 0 < n.start - cue.end() < 12]
        is_now = homes and not re.search("when|ago|[0-9]", clause.folded)
        return {"value": homes[0].name, "country": homes[0].country} if is_now else None
    if name == "nationality" and (country := country_in(value)):
        return {"value": value.rpartition(" ")[0], "country": country}
    is_whole = value[:1].isupper() if is_verb else held[0].end == cue.end()
    return {"value": value} if is_whole and name != "nationality" else None


def recognise_preference(clause: Clause, ledger: Ledger) -> None:
    cue = clause.is_news and clause.stated and _TASTE.match(clause.folded)
    if cue and all(map(is_specific, cue["topic"].split())):
        topic = clause.text[slice(*cue.span("topic"))]
        stance = next(name for name in ("likes", "dislikes", "avoids") if cue[name])
        entry = ledger.latest(clause.speaker, topic)
        ledger.set(entry, known(topic=topic, stance=stance), clause)


def recognise_person(clause: Clause, ledger: Ledger) -> None:
    """As in "my sister Priya", "I have a dog named Rex" and "Mum's birthday is"."""
    for one in clause.people:
        if not (one.relation or clause.has(PROFILE.birthday)):
            continue
        name = one.who if one.who and one.who.istitle() else None
        is_mine = clause.has(PROFILE.mine, one.start - 10, one.start + 3)
        day = clause.precedes(PROFILE.birthday, one.end) and clause.when()
        birthday = day.iso[5:] if day and day.days == 1 else None
        is_said = one.start >= clause.quoted_from and clause.is_firm(one.start)
        is_other = one.who not in (None, clause.speaker)
        if is_said and ((name and one.relation and is_mine) or (is_other and birthday)):
            values = known(name=name, relation=one.relation, birthday=birthday)
            entry = ledger.latest(clause.speaker, name or one.relation or "")
            ledger.set(entry, values, clause)
