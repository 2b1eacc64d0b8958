"""The drugs and allergens that a clause names, and whom it gives them to."""

import re
from functools import lru_cache

from uac_git.engines.language.words import fold
from uac_git.engines.offline.clauses.clause import Clause
from uac_git.engines.offline.clauses.topics import is_specific
from uac_git.engines.offline.lexicon import (
    HEALTH,
    Name,
    drugs,
    find_names,
    key_of,
    reference,
)
from uac_git.model import reference as tables

DOSE = r"\b[0-9][0-9.,]{0,7} ?(?:mg|mcg|µg|iu|units|milligrams)\b"
# A drug that no table has needs a record, or nothing would say that it is unchecked.
_UNLISTED = re.compile(
    rf"\b(?:tak\w+|on|started|prescribed(?: me)?) (\w+)(?= {DOSE})"
    r"|\bprescribed(?: me)? ((?-i:[A-Z]\w+)|\w+(?:in|ol|ine|ide))\b",
    re.IGNORECASE,
)
_DIGIT = re.compile("[0-9]")
_SALTS = HEALTH.salts.union(tables.reference("filler").COUNTER_IONS.split())
# A number that counts doses, days or units is no part of a name.
_COUNT = re.compile(
    r"(?<=[a-z] )(?<!no )[0-9](?=[.,/–-]?[0-9]| ?(?:[x×]|m?c?g|[ap]m|(?:or|to) [0-9]"
    r"|(?:time|day|night|week|month|year|hour|hr|tab|cap|pill|dose)\w*|a|per)\b)",
    re.IGNORECASE,
)
_NEXT = re.compile(r" ?(?:#|no\.? ?|number )[0-9]\b| (\w+)")


def substance_key(name: object) -> str:
    """The same for a brand and its generic, and for "peanut" and "peanuts"."""
    key = key_of(str(name))
    base, _, last = key.rpartition(" ")
    key = base if key not in drugs() and base in drugs() and last in _SALTS else key
    return key_of(drugs().get(key) or re.sub("ies$", "y", key).removesuffix("s"))


def spelled(name: Name) -> str:
    """In lower case, unless it is an acronym, a brand or in no table."""
    key, stem = key_of(name.text), name.text.rstrip("s")
    is_common = key in drugs() or key in HEALTH.allergens
    is_proper = key in reference("drugs", "BRANDS") or re.fullmatch("[A-Z]{,5}", stem)
    return name.text.lower() if is_common and not is_proper else name.text


# Every clause nearby asks again.
@lru_cache(maxsize=16)
def drugs_in(clause: Clause) -> list[Name]:
    has_number = _DIGIT.search(clause.text)
    text = _COUNT.sub("|", clause.text) if has_number else clause.text
    found = [_whole(text, n) for n in find_names(text, drugs(), clause.quoted_from)]
    may_be_unlisted = not found and (has_number or "prescribed" in clause.folded)
    other = may_be_unlisted and _UNLISTED.search(clause.text, clause.quoted_from)
    if other and is_specific(name := other[1] or other[2]):
        is_drug = name.lower() not in HEALTH.not_drugs
        return [Name(other.end() - len(name), other.end(), name)] if is_drug else []
    # "Sulfa antibiotics" are not all antibiotics, and a salt is no second drug.
    kinds, ends = reference("drugs", "CLASS_NAMES"), [one.end + 1 for one in found]
    found = [n for n in found if n.start not in ends or key_of(n.text) not in kinds]
    return [n for n in found if not any(o.start < n.start < o.end for o in found)]


def _whole(text: str, name: Name) -> Name:
    """With the number, salt or letters that can make it another product."""
    if not (more := _NEXT.match(fold(text), name.end)):
        return name
    is_part = not more[1] or more[1] in _SALTS or more[1] in HEALTH.variants
    end = more.end() if is_part else name.end
    return Name(name.start, end, text[name.start : end])


def allergens_in(clause: Clause) -> list[Name]:
    """The drugs, and the foods and the like that people are known to react to."""
    found = clause.find(HEALTH.allergens, clause.quoted_from)
    others = [Name(*one.span(), clause.text[slice(*one.span())]) for one in found]
    return sorted({one.end: one for one in others + drugs_in(clause)}.values())


def patient(clause: Clause, offset: int) -> str | None:
    """Also reads "amoxicillin for my son", and "Leo is ill. Doctor gave Keflex"."""
    who = clause.subject(offset)
    for one in clause.people:
        if who and one.start > offset and clause.text.endswith(" for ", 0, one.start):
            return one.who
    if who != clause.speaker:
        return who
    if clause.has(HEALTH.vets, 0, offset):
        return None
    named = next((c.people for c in [clause, *clause.earlier[:2]] if c.people), [])
    others = [one.who for one in named if one.who or one.relation]
    is_theirs = others and who not in others and not clause.people
    return others[0] if is_theirs else who
