"""Scoring every message, fact and type for a query."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uac_git.engines.language.dates import find_dates
from uac_git.model.times import now
from uac_git.recall.corpus import Corpus, Numbers
from uac_git.recall.index import Index

Floats = NDArray[np.floating[Any]]

# Scores are in standard deviations. docs/benchmarks.md says how these were chosen.
_FULL_TEXT = 0.7
# By how many messages earlier the neighbour stands.
_NEIGHBOURS = {1: 0.2, -1: 0.3, 2: 0.15, -2: 0.1}
_ANSWERS_A_QUESTION = 0.2
_CONVERSATION = 0.3
_NAMED_SPEAKER = 3.0
_NAMED_DAY = 5.0
_TOLD_WITHIN_DAYS = 14
_LENGTH = 0.5
# Below this cosine, a text that shares no word with the query is not a hit.
_RELATED = 0.2


@dataclass(frozen=True)
class Scores:
    """Minus infinity for a message or fact that has nothing to do with the query."""

    messages: Floats
    facts: Floats
    passages: Floats
    # The plain cosine of each type's description.
    types: Floats


def score(corpus: Corpus, index: Index, query: str, depth: int) -> Scores:
    """`depth` is how many full-text matches count."""
    named, topic = _speakers_and_topic(corpus, query)
    cosines, matches = index.similarities(topic), index.matches(topic, depth)
    related = (matches > 0) | (cosines >= _RELATED)
    passages = slice(len(corpus.passage_of))
    facts = slice(passages.stop, passages.stop + len(corpus.facts))
    by_passage, by_fact = (
        _standard(cosines[part]) + _FULL_TEXT * _standard(matches[part])
        for part in (passages, facts)
    )
    size = len(corpus.messages)
    own = _best(by_passage, corpus.passage_of, size)
    days = _on_named_days(corpus, query)
    setting = (
        _from_neighbours(corpus, np.maximum(own, 0))
        + _NAMED_SPEAKER * np.isin(corpus.speaker, named)
        + _NAMED_DAY * days
        # Up to a point, a longer message states more.
        + _LENGTH * np.log(np.clip(corpus.lengths, 20, 300) / 100)
    )
    hit = np.zeros(size)
    hit[corpus.passage_of[related[passages]]] = hit[corpus.fact_of[related[facts]]] = 1
    near = hit + _shifted(corpus, hit, 1) + _shifted(corpus, hit, -1) + days > 0
    scores = Scores(
        messages=np.where(near, own + setting, -np.inf),
        facts=np.where(related[facts], by_fact + setting[corpus.fact_of], -np.inf),
        passages=by_passage,
        types=cosines[facts.stop :],
    )
    _put_later_first(corpus, scores)
    return scores


def _standard(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-6) if len(values) else values


def _best(values: Floats, groups: Numbers, size: int) -> Floats:
    best = np.full(size, -np.inf, values.dtype)
    np.maximum.at(best, groups, values)
    return best


def _shifted(corpus: Corpus, values: Floats, steps: int) -> Floats:
    """For each message, the value of the one `steps` before it in its conversation."""
    together = np.roll(corpus.thread, steps) == corpus.thread
    together[slice(steps) if steps > 0 else slice(steps, None)] = False
    return np.where(together, np.roll(values, steps), 0)


def _from_neighbours(corpus: Corpus, lift: Floats) -> Floats:
    """An answer often shares its words only with the talk around it."""
    total: Floats = _CONVERSATION * _best(lift, corpus.thread, len(lift))[corpus.thread]
    total += _ANSWERS_A_QUESTION * _shifted(corpus, lift * corpus.asks, 1)
    for steps, weight in _NEIGHBOURS.items():
        total += weight * _shifted(corpus, lift, steps)
    return total


def _speakers_and_topic(corpus: Corpus, query: str) -> tuple[list[int], str]:
    words = set(re.findall(r"\w+", query.casefold()))
    names = [re.findall(r"\w+", name.casefold()) for name in corpus.speakers]
    named = [
        number for number, name in enumerate(names) if words.intersection(name[:1])
    ]
    # In "When did I see Sam?", Sam is the topic, even if he speaks somewhere too.
    if words & {"i", "me", "my"}:
        return corpus.owners, query
    # People don't say their own names, so a speaker's name would match only greetings.
    spoken = {word for number in named for word in names[number]}
    topic = re.sub(
        r"(\w+)(['’]s)?", lambda w: "" if w[1].casefold() in spoken else w[0], query
    )
    return named, topic if re.search(r"\w", topic) else query


def _on_named_days(corpus: Corpus, query: str) -> Floats:
    """One on a day that the query names, fading after it: news is told later."""
    weight = np.zeros(len(corpus.days))
    today, order = now(corpus.settings).date(), corpus.settings.date_order
    for span in find_dates(query, today, order, "past")[:4]:
        if span.when:
            last = np.datetime64((span.until or span.when).last)
            late = np.maximum((corpus.days - last) / np.timedelta64(1, "D"), 0)
            fading = np.maximum(1 - late / _TOLD_WITHIN_DAYS, 0)
            since = corpus.days >= np.datetime64(span.when.first)
            weight = np.maximum(weight, np.where(since, fading, 0))
    return weight


def _put_later_first(corpus: Corpus, scores: Scores) -> None:
    """What replaced a fact stands just above it, even if it shares no word."""
    for old, new in corpus.replacements:
        scores.facts[new] = max(scores.facts[new], scores.facts[old] + 1e-3)
        was, now_ = corpus.fact_of[old], corpus.fact_of[new]
        if was != now_:
            scores.messages[now_] = max(
                scores.messages[now_], scores.messages[was] + 1e-3
            )
