"""The drugs that a clause names, with their doses."""

import re
from functools import lru_cache
from typing import NamedTuple

from uac_git.engines.offline.lexicon import (
    HEALTH,
    WORDS,
    brands,
    drugs,
    key_of,
    longest_name,
)
from uac_git.engines.offline.reading.clause import Clause

SEPARATORS = frozenset({",", "and", "or", "nor", "&", "/", "+", "plus"})

_NOT_DRUGS = HEALTH["not_drugs"] | HEALTH["allergens"] | HEALTH["taking"]
_DOSE = re.compile(r"\b[0-9][0-9.,]{0,7} ?(?:mg|mcg|µg|iu|units|milligrams)\b")


class Substance(NamedTuple):
    """Tokens from `first` up to `after`."""

    name: str
    first: int
    after: int
    dose: str | None = None


def substance_key(name: object) -> str:
    """The same for a brand and its generic, and for "peanut" and "peanuts"."""
    key = key_of(str(name))
    if key in drugs():
        return drugs()[key]
    return key[:-3] + "y" if key.endswith("ies") else key.removesuffix("s")


def spelled(clause: Clause, first: int, after: int) -> Substance:
    """In lower case, unless it is an acronym or a brand that was given a capital."""
    name = clause.spelling(first, after)
    is_acronym = name.rstrip("s").isupper() and len(name.rstrip("s")) <= 5
    is_kept = (is_acronym and not clause.text.isupper()) or key_of(name) in brands()
    return Substance(name if is_kept else name.lower(), first, after)


def is_noun(clause: Clause, index: int) -> bool:
    """Could the token be part of a name that no table has?"""
    word = clause.word(index)
    if word in HEALTH["allergens"]:
        return True
    is_other = word in WORDS["stops"] or word.endswith("ly")
    return word[:1].isalpha() and not is_other and not clause.is_date(index)


def after_nouns(clause: Clause, index: int) -> int:
    while is_noun(clause, index):
        index += 1
    return index


# Every clause nearby asks again.
@lru_cache(maxsize=16)
def drugs_in(clause: Clause) -> list[Substance]:
    """Those in the table, and other words with a dose or a prescription."""
    doses_said = _DOSE.finditer(clause.folded, clause.quoted_from)
    doses = {clause.index(dose.start()): dose[0] for dose in doses_said}
    found: list[Substance] = []
    for index in range(clause.index(clause.quoted_from), len(clause.tokens)):
        if found and index < found[-1].after:
            continue
        if name := longest_name(clause.tokens, index, drugs()):
            drug = spelled(clause, index, name[1])
        elif not found and _is_unlisted_drug(clause, index, index + 1 in doses):
            drug = Substance(clause.tokens[index].text, index, index + 1)
        else:
            continue
        reach = 6 if clause.word(drug.after) == "(" else 2
        near = [*range(drug.after, drug.after + reach)]
        near += [] if found else range(index - 3, index)
        found.append(drug._replace(dose=next(filter(None, map(doses.get, near)), None)))
    return found


def _is_unlisted_drug(clause: Clause, index: int, has_dose: bool) -> bool:
    if not (
        clause.holds(HEALTH["taking"], index - 2, index) and is_noun(clause, index)
    ):
        return False
    rest = range(index + 1, min(index + 6, len(clause.tokens)))
    if any(longest_name(clause.tokens, at, drugs()) for at in rest):
        return False
    is_whole = clause.word(index - 1) == "prescribed" and not is_noun(clause, index + 1)
    is_whole &= clause.tokens[index].text.istitle() or clause.word(index).endswith(
        ("in", "ol", "ine", "ide")
    )
    return (has_dose or is_whole) and clause.word(index) not in _NOT_DRUGS


# Every clause nearby asks again.
@lru_cache(maxsize=16)
def allergens_in(clause: Clause) -> list[Substance]:
    """The drugs, and the foods and the like that people are known to react to."""
    found = list(drugs_in(clause))
    for index in range(clause.index(clause.quoted_from), len(clause.tokens)):
        is_pair = clause.word(index) in HEALTH["allergen_modifiers"]
        after = index + 1 + (is_pair and clause.word(index + 1) in HEALTH["allergens"])
        is_new = not any(one.first <= index < one.after for one in found)
        if is_new and clause.word(after - 1) in HEALTH["allergens"]:
            found.append(spelled(clause, index, after))
    return sorted(found, key=lambda one: one.first)
