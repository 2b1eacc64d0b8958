"""A clause: whether what it says is so, of what and of whom."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise

from uac_git.engines.language.amounts import Amount
from uac_git.engines.offline.clauses.people import Mention, find_people, subject_of
from uac_git.engines.offline.clauses.wording import Span, Wording
from uac_git.engines.offline.lexicon import WORDS, Cue, Name, pattern
from uac_git.model.lines import Fact

_STRETCH_START = re.compile(r".*(?:[,;:] |\(| (?:and|but|so) )|")
_STRETCH_END = re.compile(r"[,;:.!?(]| - | (?:and|but|so|because|since|as) |\Z")
_SEPARATOR = re.compile(r".*(, | and | then | plus )")
# How many words a "will" or a "not" reaches over.
_REACH = 6
# Each is read against the whole text.
_MOST_VERBS = 5


@dataclass(eq=False, repr=False)
class Clause(Wording):
    speaker: str
    # Whom an omitted subject means.
    implied: str | None
    # The facts that quote it, and where in it their words start.
    facts: tuple[Fact, ...] = ()
    quoted_from: int = 0
    # The part that is neither asked nor supposed.
    stated: range = range(0)
    # False inside a question, and for what is then taken back.
    is_news: bool = True
    # Whom "he" or "she" means.
    third: str | None = None
    # The nearest first.
    earlier: list["Clause"] = field(default_factory=list)
    later: list["Clause"] = field(default_factory=list)

    @property
    def story(self) -> list["Clause"]:
        return [self, *self.earlier, *self.later]

    @property
    def before(self) -> list["Clause"]:
        """The clause before, if it is in the same sentence. "It" reaches no further."""
        return [one for one in self.earlier[:1] if one.facts[-1:] == self.facts[-1:]]

    @cached_property
    def people(self) -> list[Mention]:
        return find_people(self.text, self.speaker, self.third)

    def subject(self, offset: int) -> str | None:
        """Whom the words at the offset are about, if they are stated of anyone."""
        if offset not in self.stated:
            return None
        return subject_of(self, self.people, offset, self.speaker, self.implied)

    @cached_property
    def own(self) -> bool:
        """Is it the speaker's affair? Unless its opening says, the last one's was."""
        if self.precedes(WORDS.addressing, -1):
            return False
        first = next((one for one in self.people if one.who or one.relation), None)
        if self.has(WORDS.involving) or (first and first.relation in WORDS.pets):
            return True
        if first and first.start < 24 and not self.has(WORDS.objects, 0, first.start):
            return first.who == self.speaker
        was_own = self.earlier[0].own if self.earlier else not self.has(WORDS.holding)
        return was_own or any(one.who == self.speaker for one in self.people)

    def is_hedged(self, offset: int) -> bool:
        return bool(pattern(WORDS.maybes).search(self._lead(offset)))

    def is_negated(self, offset: int) -> bool:
        scope = pattern(WORDS.new_scopes).split(self._lead(offset))[-1]
        return bool(pattern(WORDS.negations).search(scope))

    def is_firm(self, offset: int) -> bool:
        """Is it free of any "if", "maybe" and "not"? A new record needs no more."""
        is_doubted = self.is_hedged(offset) or self.is_negated(offset)
        return offset in self.stated and not is_doubted

    def is_fact(self, offset: int) -> bool:
        """Is it also more than a plan or a belief? Ending a record takes that."""
        lead = self._lead(offset)
        is_meant = pattern(WORDS.intents).search(" ".join(lead.split()[-_REACH:]))
        is_doubted = is_meant or pattern(WORDS.negations).search(lead)
        return self.is_news and self.is_firm(offset) and not is_doubted

    def reports(self, cue: Cue) -> re.Match[str] | None:
        return self.has(cue) and next(self.reported(cue), None)

    def reported(self, cue: Cue) -> Iterator[re.Match[str]]:
        """The cue, wherever it has happened and is not only meant to."""
        for verb in islice(self.find(cue), _MOST_VERBS):
            rest = verb.end(), self._end(verb.end())
            is_remark = verb[0].endswith("ing") and self.has(WORDS.predicates, *rest)
            is_open = is_remark or self.has(WORDS.provisos, *rest)
            if not is_open and self.is_fact(verb.start()):
                yield verb

    def object_after(self, offset: int) -> list[str]:
        """Its nouns: none for "cancelled it" and "is cancelled for good"."""
        boundary = self.has(WORDS.boundaries, offset, end := self._end(offset))
        return self._nouns(offset, boundary.start() if boundary else end)

    def happened_to(self, cue: Cue, thing: Name, related: Cue) -> bool:
        """Has the cue happened to the thing, as its object or as its subject?

        `related` are the words that may go with it, as "course" does with a drug.
        """
        start, end, _ = thing
        for verb in self.reported(cue):
            if verb.start() < start:
                others = self._nouns(verb.end(), start) + self.object_after(end)
            else:
                others = self._nouns(end, verb.start()) + self.object_after(verb.end())
                # It is not the subject of "the nausea from it has stopped".
                if self.follows(WORDS.belonging, start):
                    others += self._nouns(0, start)
            if related.issuperset(others):
                return True
        return False

    def denies(self, cue: Cue, thing: Name, related: Cue = frozenset()) -> bool:
        """Outright, and not just for one day or in one way."""
        is_outright = self.is_closed(thing.end, related) and not self.has(WORDS.bygone)
        return is_outright and not self.spans and self.happened_to(cue, thing, related)

    def is_closed(self, offset: int, related: Cue = frozenset()) -> bool:
        """Does nothing after the offset narrow it, as in "not taking it with milk"?"""
        rest = self._nouns(offset, self._end(offset))
        return (WORDS.closers | related).issuperset(rest)

    def split(self, items: Sequence[Span]) -> Iterator["Clause"]:
        """One part an item, as far as commas and "and" set them apart."""
        gaps = [_SEPARATOR.match(self.folded, a[1], b[0]) for a, b in pairwise(items)]
        cuts = [gap.span(1) for gap in gaps if gap]
        if not cuts:
            yield self
            return
        earlier = self.earlier
        for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(self.text), 0)]):
            stated = range(max(0, self.stated.start - start), self.stated.stop - start)
            text = self.text[start:end]
            part = replace(self, text=text, stated=stated, earlier=earlier)
            # Only the whole shows that a bare "30.00" is money.
            sums = (a for a in self.amounts if start <= a.start < end)
            part.amounts = [Amount(a[0] - start, a[1] - start, *a[2:]) for a in sums]
            yield part
            earlier = [part, *self.earlier]

    def _nouns(self, start: int, end: int) -> list[str]:
        words = self.words(start, end)
        return [one for one in words if one[0].isalpha() and one not in WORDS.fillers]

    def _lead(self, offset: int) -> str:
        lead = _STRETCH_START.sub("", self.folded[self.stated.start : offset], 1)
        return pattern(WORDS.idioms).sub("", lead)

    def _end(self, offset: int) -> int:
        return next(_STRETCH_END.finditer(self.folded, offset)).start()
