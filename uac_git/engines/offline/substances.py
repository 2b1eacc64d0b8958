"""The names of drugs and allergens, and lists of them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.lexicon import WORDS, brands, drugs, key_of, longest_name

SEPARATORS = frozenset({",", "and", "or", "nor", "&", "/", "+", "plus"})

_NOT_DRUGS = WORDS["not_drugs"] | WORDS["allergens"]
_DOSE = re.compile(r"[0-9][0-9.,]{0,7} ?(?:mg|mcg|µg|ml|iu|units|milligrams)\b")
_SCHEDULE = re.compile(
    r" (?:(?:once|twice|\w+ times) (?:a day|daily|a week)|daily|nightly|a day"
    r"|every \w+|at night|as needed)\b"
)


class Substance(NamedTuple):
    """Tokens from `first` up to `after`."""

    name: str
    first: int
    after: int
    dose: str | None = None
    # The earlier clause that names it, when this one only says "it".
    named_in: tuple[Clause, ...] = ()


def substance_key(name: object) -> str:
    """The same for a brand and its generic, and for "peanut" and "peanuts"."""
    key = key_of(str(name))
    if key in drugs():
        return drugs()[key]
    return key[:-3] + "y" if key.endswith("ies") else key.removesuffix("s")


def spelled(clause: Clause, first: int, after: int) -> Substance:
    """In lower case, unless it is an acronym or a brand that was given a capital."""
    text = clause.text[clause.tokens[first].start : clause.tokens[after - 1].end]
    name = " ".join(text.split())
    is_acronym = name.rstrip("s").isupper() and len(name.rstrip("s")) <= 5
    is_kept = (is_acronym and not clause.text.isupper()) or key_of(name) in brands()
    return Substance(name if is_kept else name.lower(), first, after)


def listed_drug(clause: Clause, index: int) -> Substance | None:
    found = longest_name(clause.tokens, index, drugs())
    return spelled(clause, index, found[1]) if found else None


def drug_referred_to(clause: Clause) -> list[Substance]:
    """What "it" means, if the clause before names just one drug."""
    before = clause.previous
    if not before or not before.facts:
        return []
    found = [d for i in range(len(before.tokens)) if (d := listed_drug(before, i))]
    return [found[0]._replace(named_in=(before,))] if len(found) == 1 else []


def is_noun(clause: Clause, index: int) -> bool:
    """Could the token be part of a name that no table has?"""
    word = clause.word(index)
    if word in WORDS["allergens"]:
        return True
    is_other = word in WORDS["stops"] or word.endswith("ly")
    return word[:1].isalpha() and not is_other and not clause.is_date(index)


def read_list(
    clause: Clause, index: int, read: Callable[[int, bool], Substance | None]
) -> Iterator[Substance]:
    """`read` is given an index, and whether it is that of the first item."""
    item = read(index, True)
    while item:
        yield item
        index = item.after
        if clause.word(index) == "(":
            closers = (i for i in range(index, index + 12) if clause.word(i) == ")")
            index = next(closers, index - 1) + 1
        if clause.word(index) == "for":
            ends = (i for i in range(index, index + 5) if clause.word(i) in SEPARATORS)
            index = next(ends, index)
        start = index
        while clause.word(index) in SEPARATORS:
            index += 1
        item = read(index, False) if index > start else None


def drugs_from(clause: Clause, index: int, prescribed: bool) -> list[Substance]:
    """The drugs that a verb governs, given the index after it."""
    return list(
        read_list(
            clause, index, lambda i, first: _dosed(clause, i, prescribed and first)
        )
    )


def drug_at(clause: Clause, index: int, plainly_a_drug: bool) -> Substance | None:
    """With the dose that follows it. A dose makes a drug of a word we do not know."""
    drug = listed_drug(clause, index)
    if not drug and is_noun(clause, index) and clause.word(index) not in _NOT_DRUGS:
        name = clause.tokens[index].text
        is_whole = plainly_a_drug and not is_noun(clause, index + 1)
        if is_whole or _dose_at(clause, index + 1):
            drug = Substance(name, index, index + 1)
    if not drug:
        return None
    dose = _dose_at(
        clause, drug.after + (clause.word(drug.after) in (",", "(", "to", "at"))
    )
    if dose:
        drug = drug._replace(dose=dose[0], after=clause.index(dose.end()))
    end = clause.tokens[drug.after - 1].end
    if schedule := _SCHEDULE.match(clause.folded, end):
        drug = drug._replace(after=clause.index(schedule.end()))
    return drug


def _dosed(clause: Clause, index: int, plainly_a_drug: bool) -> Substance | None:
    """Past the words before the name, as in "a 7-day course of 500 mg amoxicillin"."""
    dose = None
    while index < len(clause.tokens):
        word = clause.word(index)
        if found := _dose_at(clause, index):
            dose, index = found[0], clause.index(found.end())
        elif (
            word in WORDS["drug_fillers"] or word[0].isdigit() or word.endswith("-day")
        ):
            is_named_next = word != "antibiotic" or clause.word(index + 1) == "called"
            if not is_named_next and not listed_drug(clause, index + 1):
                break
            plainly_a_drug &= word not in WORDS["determiners"]
            plainly_a_drug |= word == "called"
            index += 1
        else:
            break
    drug = drug_at(clause, index, plainly_a_drug or (dose or "").endswith("g"))
    return drug and drug._replace(dose=drug.dose or dose)


def _dose_at(clause: Clause, index: int) -> re.Match[str] | None:
    if index >= len(clause.tokens):
        return None
    return _DOSE.match(clause.folded, clause.tokens[index].start)
