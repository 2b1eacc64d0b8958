"""What a clause is about, in its own words, and the records that share them."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.clauses.clause import Clause
from uac_git.engines.offline.ledger import Entry, Keys, Ledger
from uac_git.engines.offline.lexicon import WORDS, Cue, Name, key_of

Fits = Callable[[Entry], object]

_STRETCH = re.compile(r"(?:[^|,;:.!?()]|\.(?=\w)|(?<=\b[DdMm]r)\.)+")
# Quotations that were blanked out, counts, adverbs and days.
_UNSPECIFIC = re.compile(
    r"_|.$|[0-9]{1,3}(?:$|-|st|nd|rd|th)|\w{3,}(?:ally|[etsg]ly)$|(?!birth|holi)\w*days?$"
)
# As in "stopped going to pottery".
_LINK = re.compile(r"(?: going)? (?:to|for|from)\b")
_LONGEST_TITLE = 9


@lru_cache(maxsize=4096)
def is_specific(word: str) -> bool:
    word = fold(word).removesuffix("'s")
    return word.replace("'", "") not in WORDS.vague and not _UNSPECIFIC.match(word)


def stems(text: object) -> list[str]:
    """Seven letters are enough to tell words apart, and join "install(ation)"."""
    words = filter(is_specific, re.findall(r"[\w']+", fold(str(text or ""))))
    bare = (re.sub(r"(?<=\w{3})(?:'s|ing|ed|es|s|e)$", "", word)[:7] for word in words)
    return list(dict.fromkeys(bare))


_COMMON = frozenset(stems(" ".join(WORDS.common)))


def by_words(*fields: str) -> Keys:
    """Files a record under each field's value, and under each of its words."""
    return lambda values: [
        key for f in fields for key in (str(values.get(f)), *stems(values.get(f)))
    ]


def phrases(clause: Clause) -> list[Name]:
    """Each stated stretch between marks, from its first specific word to its last."""
    found, stated = [], clause.stated or range(len(clause.text))
    for stretch in _STRETCH.finditer(clause.plain, stated.start, stated.stop):
        words = enumerate(WORD.finditer(clause.plain, *stretch.span()))
        if kept := [(at, word) for at, word in words if is_specific(word[0])]:
            ends = [w.end() for at, w in kept if at < kept[0][0] + _LONGEST_TITLE]
            start = kept[0][1].start()
            found.append(Name(start, ends[-1], clause.text[start : ends[-1]]))
    return found


def nouns(clause: Clause, vague: Cue = frozenset()) -> list[Name]:
    """Each run of specific words. It is what a name that no table has looks like."""
    words = re.finditer(rf"{WORD.pattern}|[^\s&]", clause.plain)

    def is_part(word: re.Match[str]) -> bool:
        is_proper = word.start() and re.fullmatch("[A-Z][a-z]{2,}", word[0])
        return bool(is_proper or is_specific(word[0]) and key_of(word[0]) not in vague)

    named = [list(run) for is_name, run in groupby(words, is_part) if is_name]
    spans = [(run[0].start(), run[-1].end()) for run in named]
    return [Name(start, end, clause.text[start:end]) for start, end in spans]


def title_of(clause: Clause, offset: int) -> tuple[str, Clause] | None:
    """The name of what happens at the offset, and the clause that gives it."""
    names = [one.text for one in phrases(clause) if one.start < offset][-2:]
    if is_bare(*names):
        names += [one.text for one in phrases(clause) if one.start >= offset][:1]
    if is_bare(*names) or clause.precedes(WORDS.referring, -1):
        for other in clause.earlier[:1]:
            earlier = [one.text for one in phrases(other)[:2]]
            if not is_bare(*earlier) and (is_bare(*names) or not other.spans):
                return ", ".join([max(earlier, key=len), *names[:1]]), other
    return (", ".join(names), clause) if names else None


def is_bare(*names: str) -> bool:
    return _COMMON.issuperset(stems(" ".join(names)))


def _names(entry: Entry) -> set[str]:
    return set(stems(" ".join(map(str, entry.values.values()))))


def is_about(entry: Entry, words: list[str]) -> bool:
    """Do the words name nothing else?"""
    others = set(words) - WORDS.correcting - WORDS.words_for_events
    return _names(entry).issuperset(stems(" ".join(others)))


def recall(ledger: Ledger, who: str, text: str, fits: Fits = bool) -> Entry | None:
    """The record that shares most words with the text."""
    shared: Counter[Entry] = Counter()
    words = ["|", *re.findall(r"[\w']+|\S", text), "|"]
    weights = {
        # "The bill" is the one that we know of, but "the water bill" need not be.
        stem: 1 if stem in _COMMON and any(map(is_specific, (before, after))) else 2
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        for stem in stems(word)
    }
    for stem, weight in weights.items():
        shared.update({e: weight for e in ledger.find(who, stem) if e.live and fits(e)})
    return next((entry for entry, score in shared.most_common(1) if score > 1), None)


def affected(
    ledger: Ledger, clause: Clause, cue: Cue, fits: Fits = bool, *, ends: bool = True
) -> Entry | None:
    """The one record that the clause names as what the cue has happened to.

    What ends a record must have no word that the record lacks. What moves it may.
    """
    if not clause.has(cue):
        return None
    owners = (m for m in clause.people if m.owns and not clause.precedes(cue, m.end))
    if any(m.relation for m in owners) or (not clause.own and clause.has(WORDS.theirs)):
        return None
    kinds = {*stems(" ".join(WORDS[f"words_for_{ledger.collection}"]))}
    runs = [stems(one.text) for one in nouns(clause)]

    def is_named(entry: Entry, said: set[str]) -> bool:
        names = _names(entry) | kinds
        # "The Globex interview" is not "Acme interview".
        heads = {run[0] for run in runs if _names(entry).intersection(run)}
        return entry.live and bool(fits(entry)) and (said if ends else heads) <= names

    for verb in clause.reported(cue):
        link = _LINK.match(clause.folded, verb.end())
        # With no object, as in "the dentist cancelled", it is the subject.
        subject = clause.words(0, verb.start() if ends else None)
        objects = clause.object_after((link or verb).end())
        said = {*(stems(" ".join(objects)) or stems(" ".join(subject)))}
        keys = said - _COMMON - kinds or (said if len(said) > 1 else ())
        found = {entry for key in keys for entry in ledger.find(clause.speaker, key)}
        named = [entry for entry in found if is_named(entry, said)]
        if len(named) == 1 and not clause.precedes(WORDS.theirs, verb.end()):
            return named[0]
    return None
