"""What people plainly say of themselves: attributes, tastes, family and pets."""

import re

from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.destinations import country_named, destination_at
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import WORDS, key_of, places
from uac_git.engines.offline.people import could_be_name, usual_relation
from uac_git.engines.offline.substances import after_nouns, is_noun

_ATTRIBUTES = re.compile(
    r"\b(?:(?P<home>(?:lives?|living|based) in|(?:moved|relocated) to)"
    r"|(?P<employer>work(?:s|ing)? (?:at|for))"
    r"|(?P<job>work(?:s|ing)? as an?)) "
    rf"|\b(?P<role>{'|'.join(WORDS.in_order('jobs'))})\b(?!')"
    r"|\b(?P<diet>vegan|vegetarian|pescatarian|gluten[- ]free)\b"
    r"|\b(?P<nationality>\w+ (?:citizen|national)\b)"
)
_TASTES = re.compile(
    r"\b(?:(?P<likes>love|like|enjoy|adore)s?|(?P<dislikes>hate|dislike|can't stand)s?"
    r"|(?P<avoids>avoids?|(?:don't|doesn't|never) (?:eat|drink)s?)) "
)
_BIRTHDAY = re.compile(r"\bbirthday(?: is|'s)? (?:on )?")
_BEING = frozenset({"am", "is", "are", "been", "went"})


def attribute_keys(values: Values) -> list[str]:
    return [key_of(str(values.get("name")))]


def preference_keys(values: Values) -> list[str]:
    return [key_of(str(values.get("topic")))]


def person_keys(values: Values) -> list[str]:
    return [key_of(str(values.get("name") or values.get("relation")))]


def recognise_attributes(clause: Clause, ledger: Ledger) -> None:
    for cue in clause.find(_ATTRIBUTES):
        first = clause.index(cue.start())
        # Past the field of "a software engineer".
        first -= bool(cue["role"]) and is_noun(clause, first - 1)
        claim = clause.claim(clause.tokens[first].start)
        if not claim or not claim.affirmed or claim.links & WORDS["not_now"]:
            continue
        is_being = claim.links & _BEING or clause.word(
            first - 1 - (len(claim.links))
        ) in (
            "i'm",
            "im",
            "we're",
        )
        if cue.lastgroup in ("role", "diet") and not is_being:
            continue
        if values := _attribute(clause, cue, first):
            entry = next(iter(ledger.find(claim.who, str(values["name"]))), None)
            ledger.set(entry, claim.who, values, [clause])


def _attribute(clause: Clause, cue: re.Match[str], first: int) -> Values:
    after = clause.index(cue.end())
    if cue["home"]:
        home = destination_at(clause, after)
        is_old = cue[0].endswith("to ") and re.search("when|ago|[0-9]", clause.folded)
        if not home or is_old:
            return {}
        return known(name="home", value=home.place.name, country=home.place.country)
    if cue["nationality"]:
        country = country_named(clause, [first])
        value = clause.tokens[first].text
        return (
            known(name="nationality", value=value, country=country) if country else {}
        )
    if cue["role"] or cue["diet"]:
        value = "" if is_noun(clause, after) else _phrase(clause, first)
    else:
        value = _phrase(clause, after)
    if not value or (cue["employer"] and not value[0].isupper()):
        return {}
    return known(name="job" if cue["role"] else cue.lastgroup, value=value)


def recognise_preferences(clause: Clause, ledger: Ledger) -> None:
    for cue in clause.find(_TASTES):
        first, index = clause.index(cue.start()), clause.index(cue.end())
        claim, topic = clause.claim(cue.start()), _phrase(clause, index)
        rest = clause.word(index + len(topic.split()))
        is_plain = claim and claim.links <= WORDS["emphasis"] and not claim.hedged
        subject = clause.mention_at(first - 1 - len(claim.links)) if claim else None
        has_subject = subject and not subject.possessive
        if not (claim and is_plain and has_subject and topic) or rest.isalpha():
            continue
        is_denied = claim.negated and cue["likes"]
        if is_denied or not claim.negated:
            values = known(
                topic=topic, stance="dislikes" if is_denied else cue.lastgroup
            )
            entry = next(iter(ledger.find(claim.who, key_of(topic))), None)
            ledger.set(entry, claim.who, values, [clause])


def recognise_people(clause: Clause, ledger: Ledger) -> None:
    """As in "my sister Priya", "a dog named Rex" and "Priya's birthday is May 3"."""
    for index, token in enumerate(clause.tokens):
        word = token.word.removesuffix("'s")
        mention = clause.mention_at(index)
        if (
            not mention
            or token.start < clause.quoted_from
            or not clause.is_stated(index)
        ):
            continue
        is_mine = clause.word(mention.first) in ("my", "our")
        name = mention.who if is_mine and mention.last > index else None
        naming = re.match(
            r"(?: is)? (?:named|called) | name is ", clause.folded[token.end :]
        )
        if naming and (is_mine or clause.word(0) in WORDS["first_person"]):
            named = clause.tokens[clause.index(token.end + naming.end() - 1) :][:1]
            name = named[0].text if named and could_be_name(named[0]) else None
        values = {}
        if word in WORDS["relations"] and name and key_of(name) not in places():
            values = known(name=name, relation=usual_relation(word))
        birthday = index == mention.last and _BIRTHDAY.match(
            clause.folded, token.end + 1
        )
        days = [
            s.when for s in clause.dates() if birthday and s.start == birthday.end()
        ]
        if (
            days
            and days[0]
            and days[0].days == 1
            and mention.who not in (None, clause.speaker)
        ):
            field = "relation" if mention.who in WORDS["relations"] else "name"
            values = {field: mention.who, "birthday": days[0].iso[5:]}
        if values:
            entry = next(
                iter(ledger.find(clause.speaker, person_keys(values)[0])), None
            )
            ledger.set(entry, clause.speaker, values, [clause])


def _phrase(clause: Clause, first: int) -> str:
    """Up to three nouns."""
    after = after_nouns(clause, first)
    if not 0 < after - first <= 3:
        return ""
    return clause.text[clause.tokens[first].start : clause.tokens[after - 1].end]
