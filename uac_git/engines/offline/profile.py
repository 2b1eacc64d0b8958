"""What people plainly say of themselves: attributes, tastes, family and pets."""

import re

from uac_git.engines.offline.health.substances import after_nouns, is_noun
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import PROFILE, WORDS, key_of, places
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.people import (
    Mention,
    could_be_name,
    usual_relation,
)
from uac_git.engines.offline.reading.stance import stance
from uac_git.engines.offline.travel.destinations import country_named, destination_at

_ATTRIBUTES = re.compile(
    r"\b(?:(?P<home>(?:lives?|living|based) in|(?:moved|relocated) to)"
    r"|(?P<employer>work(?:s|ing)? (?:at|for))"
    r"|(?P<job>work(?:s|ing)? as an?)) "
    rf"|\b(?P<role>{'|'.join(PROFILE.in_order('jobs'))})\b(?!')"
    r"|\b(?P<diet>vegan|vegetarian|pescatarian|gluten[- ]free)\b"
    r"|\b(?P<nationality>\w+ (?:citizen|national)\b)"
)
# Only a whole clause: "that's why I love it here" is small talk.
_TASTE = re.compile(
    r"(?:i|we) (?:(?:really|absolutely|also|do) )?(?:(?P<likes>love|like|enjoy|adore)"
    r"|(?P<dislikes>hate|dislike|can't stand|don't like)"
    r"|(?P<avoids>avoid|(?:don't|never) (?:eat|drink))) (?!\w+ing\b)"
)
_NAMING = re.compile(r"(?: is)? (?:named|called) | name is ")
_BIRTHDAY = re.compile(r" birthday(?: is|'s)? (?:on )?")


def recognise_attributes(clause: Clause, ledger: Ledger) -> None:
    for cue in _ATTRIBUTES.finditer(clause.folded, clause.quoted_from):
        first = clause.index(cue.start())
        # Past the field of "a software engineer".
        first -= bool(cue["role"]) and is_noun(clause, first - 1)
        who = _subject(clause, first, needs_verb=cue.lastgroup in ("role", "diet"))
        if who and (values := _attribute(clause, cue, first)):
            ledger.set(ledger.latest(who, str(values["name"])), who, values, [clause])


def _subject(clause: Clause, index: int, needs_verb: bool) -> str | None:
    """These words are common, so only known ones may stand between them and someone."""
    at = index - 1
    while clause.word(at) in PROFILE["links"] or clause.word(at).endswith("ly"):
        at -= 1
    mention, claim = clause.mention_at(at), stance(clause, index)
    if not claim or not claim.affirmed or clause.asked:
        return None
    is_plain = (
        not mention.possessive if mention else clause.word(at) in ("", ",", "and")
    )
    is_whole = not needs_verb or clause.holds(PROFILE["being"], at, index)
    return claim.who if is_plain and is_whole else None


def _attribute(clause: Clause, cue: re.Match[str], first: int) -> Values:
    after = clause.index(cue.end())
    if cue["home"]:
        home = destination_at(clause, after)
        is_old = cue[0].endswith("to ") and re.search("when|ago|[0-9]", clause.folded)
        if not home or is_old:
            return {}
        return known(name="home", value=home.place.name, country=home.place.country)
    if cue["nationality"]:
        value, country = clause.tokens[first].text, country_named(clause, [first])
        values = known(name="nationality", value=value, country=country)
        return values if country else {}
    if cue["role"] or cue["diet"]:
        value = "" if is_noun(clause, after) else _phrase(clause, first)
    else:
        value = _phrase(clause, after)
    if not value or (cue["employer"] and not value[0].isupper()):
        return {}
    return known(name="job" if cue["role"] else cue.lastgroup, value=value)


def recognise_preferences(clause: Clause, ledger: Ledger) -> None:
    if not (cue := _TASTE.match(clause.folded)) or not clause.is_statement:
        return
    first, who = clause.index(cue.end()), clause.speaker
    topic = _phrase(clause, first)
    if topic and not clause.word(after_nouns(clause, first)).isalpha():
        values = known(topic=topic, stance=cue.lastgroup)
        ledger.set(ledger.latest(who, topic), who, values, [clause])


def recognise_people(clause: Clause, ledger: Ledger) -> None:
    for mention in clause.people:
        start = clause.tokens[mention.last].start
        is_supposed = clause.has(WORDS["supposing"], 0, start)
        if start < clause.quoted_from or is_supposed or not clause.is_statement:
            continue
        found = _relative(clause, mention), _birthday(clause, mention)
        for values in filter(None, found):
            name = str(values.get("name") or values["relation"])
            entry = ledger.latest(clause.speaker, name)
            ledger.set(entry, clause.speaker, values, [clause])


def _relative(clause: Clause, mention: Mention) -> Values:
    """As in "my sister Priya" and "I have a dog named Rex"."""
    is_mine = clause.word(mention.first) in ("my", "our")
    for index in range(mention.first, mention.last + 1):
        word = clause.word(index).removesuffix("'s")
        name = mention.who if is_mine and index < mention.last else None
        naming = _NAMING.match(clause.folded, clause.tokens[index].end)
        if naming and (is_mine or clause.word(0) in WORDS["first_person"]):
            named = clause.tokens[clause.index(naming.end()) :][:1]
            name = named[0].text if named and could_be_name(named[0]) else None
        if word in WORDS["relations"] and name and key_of(name) not in places():
            return known(name=name, relation=usual_relation(word))
    return {}


def _birthday(clause: Clause, mention: Mention) -> Values:
    cue = _BIRTHDAY.match(clause.folded, clause.tokens[mention.last].end)
    day = cue and next((s.when for s in clause.dates() if s.start == cue.end()), None)
    if not day or day.days > 1 or mention.who in (None, clause.speaker):
        return {}
    field = "relation" if mention.who in WORDS["relations"] else "name"
    return {field: mention.who, "birthday": day.iso[5:]}


def _phrase(clause: Clause, first: int) -> str:
    """Up to three nouns."""
    after = after_nouns(clause, first)
    return clause.spelling(first, after) if 0 < after - first <= 3 else ""
