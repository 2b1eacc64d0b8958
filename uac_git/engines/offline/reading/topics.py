"""What a passage is about, in its own words, and the records that share them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from uac_git.engines.language.periods import add_days
from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.ledger import Entry, Keys, Ledger
from uac_git.engines.offline.lexicon import WORDS, Cue
from uac_git.engines.offline.reading.passage import Passage

_STRETCH = re.compile(r"(?:[^|,;:.!?()]|\.(?=\w)|(?<=\b[DdMm]r)\.)+")
# Quotations that were blanked out, counts and adverbs.
_UNTELLING = re.compile(r"_|[0-9]{1,3}(?:$|-|st|nd|rd|th)|\w{3,}(?:ally|[etsg]ly)$")
_REFERS_BACK = re.compile(r"(?:it|its|he|hes|she|shes|they|we|that|the|first|last)\b")
_PRONOUN = re.compile(r"\b(?:it|its|them|that|they|all)\b")
_LONGEST_TITLE = 9
# After this long, a bare "it" is about something else.
_FRESH_DAYS = 14


class Phrase(NamedTuple):
    start: int
    end: int
    text: str


def is_telling(word: str) -> bool:
    word = fold(word).removesuffix("'s")
    if word.replace("'", "") in WORDS["vague"] or word.removesuffix("s").endswith(
        "day"
    ):
        return word in ("birthday", "holiday")
    return len(word) > 1 and not _UNTELLING.match(word)


def stems(text: object) -> list[str]:
    words = re.findall(r"[\w']+", fold(str(text or "")))
    return list(dict.fromkeys(_stem(word) for word in words if is_telling(word)))


def by_words(*fields: str) -> Keys:
    """Files a record under each field's value, and under each of its words."""
    return lambda values: [
        key for f in fields for key in (str(values.get(f)), *stems(values.get(f)))
    ]


def _stem(word: str) -> str:
    """Seven letters are enough to tell words apart, and join "install(ation)"."""
    return re.sub(r"(?<=\w{3})(?:'s|ing|ed|es|s|e)$", "", word)[:7]


def phrases(text: str) -> Iterator[Phrase]:
    """Each stretch between marks, from its first telling word to its last."""
    for stretch in _STRETCH.finditer(text):
        words = list(WORD.finditer(text, *stretch.span()))
        while words and not is_telling(words[0][0]):
            del words[0]
        if telling := [w for w in words[:_LONGEST_TITLE] if is_telling(w[0])]:
            start, end = telling[0].start(), telling[-1].end()
            yield Phrase(start, end, text[start:end])


def title_of(passage: Passage, offset: int) -> tuple[str, Passage] | None:
    """The name of what happens at the offset, and the passage that gives it."""
    found = list(phrases(passage.wording))
    names = [phrase.text for phrase in found if phrase.start < offset][-2:]
    if _is_bare(names):
        names += [phrase.text for phrase in found if phrase.start >= offset][:1]
    if _is_bare(names) or _REFERS_BACK.match(passage.folded):
        for other in passage.earlier[:2]:
            earlier = [phrase.text for phrase in phrases(other.wording)]
            if earlier and (_is_bare(names) or not other.spans):
                return ", ".join([max(earlier[:2], key=len), *names[:1]]), other
    return (", ".join(names), passage) if names else None


def _is_bare(names: list[str]) -> bool:
    return _COMMON.issuperset(stems(" ".join(names)))


def recall(
    ledger: Ledger, passage: Passage, fits: Callable[[Entry], object] = bool
) -> Entry | None:
    """The record that shares most words with the passage."""
    shared: Counter[Entry] = Counter()
    words = ["", *re.findall(r"[\w']+|\S", passage.wording), ""]
    weights = {
        # "The bill" is the one that we know of, but "the water bill" need not be.
        stem: 1 if stem in _COMMON and (is_telling(before) or is_telling(after)) else 2
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        for stem in stems(word)
    }
    for stem, weight in weights.items():
        shared.update({e: weight for e in ledger.find(passage.who, stem) if fits(e)})
    return next((e for e, score in shared.most_common(1) if score > 1 and e.live), None)


def referent(
    ledger: Ledger, passage: Passage, fits: Callable[[Entry], object] = bool
) -> Entry | None:
    """As `recall`, but a passage that names nothing means what was named last."""
    if entry := recall(ledger, passage, fits):
        return entry
    opening = re.sub(r"[,;].*|\b\w+ed\b", "", passage.wording)
    if not _COMMON.issuperset(stems(opening)):
        return None
    for other in passage.story[1:]:
        if entry := recall(ledger, other, fits):
            return entry
    # "The bill" may be the latest, but "the car tax" names one that is not on record.
    points = len(stems(opening)) == 1 or _PRONOUN.search(passage.folded)
    if not points or any(stems(other.wording) for other in passage.earlier):
        return None
    since = add_days(passage.said, -_FRESH_DAYS).isoformat()
    fresh = (e for e in ledger.find(passage.who) if e.live and e.said >= since)
    return next(filter(fits, fresh), None)


def affects(passage: Passage, cue: Cue, entry: Entry | None) -> bool:
    """Has the cue happened to this record, and not to something named beside it?"""
    if not entry or (not passage.own and passage.has(WORDS["theirs"])):
        return False
    names = set(stems(" ".join(map(str, entry.values.values()))))
    for verb in passage.reported(cue):
        owners = re.findall(r"(\w+)'s", passage.folded[: verb.start()])
        is_anothers = any(
            o in WORDS["relations"] and _stem(o) not in names for o in owners
        )
        if is_anothers or passage.has(
            WORDS["theirs"], verb.end(), verb.end() + len(" their")
        ):
            continue
        nouns = [word for word in passage.object_of(verb) if is_telling(word)]
        if not nouns or names.issuperset(stems(nouns[-1])):
            return True
        is_named = names & (set(stems(" ".join(nouns))) - _COMMON)
        if nouns[-1] in WORDS["stand_ins"] or (
            is_named and nouns[-1] not in WORDS["accessories"]
        ):
            return True
    return False


_COMMON = frozenset(map(_stem, WORDS["common"]))
