"""Cut a message into clauses, leaving out what its author only quotes."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from uac_git.engines.language.sentences import Span, sentence_spans
from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.lexicon import WORDS
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.people import last_other
from uac_git.engines.offline.reading.recollections import in_first_person
from uac_git.model.lines import RECOLLECTIONS, Fact, Message
from uac_git.model.schema import OWNER
from uac_git.model.settings import DateOrder

# Nobody writes a longer clause, and the bound keeps reading linear.
_LONGEST_CLAUSE = 500

_SUBJECT = r"(?:i|im|ive|we|he|she|my|mine|our|his|her|they|it|the|doc|doctor|dr|gp)\b"
_ASKS = (
    r"(?:what|which(?! is| are)|how|can|could|should|is|are|do|does|will|would|any)\b"
)
_QUESTION = (
    r"(?:(?:what|how|which|where|why)(?: \w+){0,2} (?:can|should|do|does|would)"
    r" (?:i|we|you|u)|(?:can|could) (?:you|u)|(?:should|can) i|what'?s"
    r"|is (?:it|that) (?:ok|okay|safe|normal)|any (?:tips|ideas|recs|advice))\b"
)
_NOT_AFTER_OPENER = "".join(rf"(?<!\b{word})" for word in WORDS.in_order("asking"))
_BREAK = re.compile(
    r"; | ?— ?| --? (?![0-9]|[a-z]{3,9} [0-9])"
    r"|,? (?=(?:because|although|though|whereas|while)\b)"
    # "Not to latex but to eggs" and "anything but eggs" are one thought.
    r"|(?<!anything),? (?=but\b(?! to (?!be\b)))"
    rf"|(?:,| and|, and|,? so|,? since|,? as) (?={_SUBJECT}(?! [0-9]| and i\b))"
    r"(?<!\bme and )|,? and (?=(?:re)?booked )"
    rf"|(?:,|,? so) (?={_ASKS} (?:i|you|we|it|that|there|can|should|do|is|are)\b)"
    # Chat runs on into its question without a stop.
    rf"|(?<=\w{{3}}){_NOT_AFTER_OPENER},? (?={_QUESTION})"
)
_CONJUNCTION = re.compile(r"(?:but|because|although|though|whereas|while|so|and) ")
_INVERSION = re.compile(
    r"(?:am|is|are|was|can|could|should|would|do|does|did|have|has)"
    r" (?:i|you|we|he|she)\b|(?:is|does|can|should) my\b|what if\b"
    r"|(?:is|are) \w+ (?:safe|ok|okay|bad|good)\b"
    r"|(?:what|how|why|where)(?: much| long)? (?:can|should|do|does|is|are)\b"
    rf"|is (?:it|that|there)\b|{_QUESTION}"
)
_QUOTATION = re.compile(
    r'(?<!\w)"[^"]{1,2000}+"|“[^“”]{1,2000}+”|^ {0,3}>.*+'
    r"|(?<!\w)['‘](?:I|My|We)\b[^\n]{1,300}?['’](?!\w)",
    re.MULTILINE,
)
# What is translated for one of these is the speaker's own.
_TO_SHOW = (
    r"[^:.!?]{0,40}?\b(?:for (?:my|our|the|a) (?:\w+ )?(?:card|bracelet|trip|doctor"
    r"|dentist|pharmac\w+|hospital|waiter|restaurant|hotel|host)"
    r"|so (?:that )?i can (?:show|tell))\b"
)
# What follows one of these, to the end of the message, is someone else's text.
_PASTE = re.compile(
    r"\b(?:wrote|writes|said|(?<!it )(?<!label )(?<!visa )(?<!passport )says|texted"
    rf"|translate(?!{_TO_SHOW})"
    r"|summari[sz]e|(?:e-?mail|message|letter|text) from|post|story|sentence"
    r"|example|article|review|script|dialogue)\b[^:.!?]{0,50}+:(?= )"
    r"|\bforwarded message\b|\brole-?play\b"
    r"|\bpretend (?:you|to be|that)\b"
)
# A quotation that its author asks to have corrected is in their own words.
_OWN_DRAFT = re.compile(
    r"\b(?:correct|fix|check|proofread|polish|improve) my (?:english|grammar|spelling"
    r'|wording|message|note|e-?mail) (?:for|to) [^:.!?"]{0,40}+:'
    r' ["“]([^"”]{1,2000}+)["”]'
)
_BULLET = re.compile(r"(?:[-*•]|[0-9]{1,2}[.)]) ++")


def day_said(message: Message) -> date | None:
    try:
        return date.fromisoformat((message.said or "")[:10])
    except ValueError:
        return None


def is_question(folded: str) -> bool:
    return folded.rstrip("!\"') ").endswith(("?", "？")) or bool(
        _INVERSION.match(folded)
    )


def read_clauses(
    message: Message, facts: Sequence[Fact], order: DateOrder | None
) -> list[Clause]:
    """The clauses that the facts quote. The rest of a sentence gives them context."""
    text = _own_words(message.text)
    facts = sorted(facts, key=lambda fact: fact.span)
    is_recalled = message.source in RECOLLECTIONS
    speaker = OWNER if is_recalled else facts[0].speaker
    blank = Clause("", speaker, day_said(message), order)
    quoted: list[Clause] = []
    previous = lead = None
    for clause in _clauses(text, blank, facts):
        if is_recalled:
            clause = replace(clause, text=in_first_person(clause.text))
        if lead and (bullet := _BULLET.match(clause.text)):
            clause = _list_item(lead, clause, bullet.end())
        else:
            is_lead = clause.text.endswith(":") and clause.facts
            lead = clause if is_lead else None
        if previous:
            clause.previous, previous.following = previous, clause
        previous = clause
        if clause.facts:
            quoted.append(clause)
    return quoted


def _own_words(text: str) -> str:
    if draft := _OWN_DRAFT.search(fold(text)):
        start, end = draft.span(1)
        text = f"{text[: start - 1]} {text[start:end]} {text[end + 1 :]}"
    text = _QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), text)
    paste = _PASTE.search(fold(text))
    return text[: paste.start()] if paste else text


def _list_item(lead: Clause, item: Clause, start: int) -> Clause:
    """Read "- latex" under "I'm allergic to:" as a whole sentence."""
    words = WORD.findall(item.folded)
    if not item.facts or not WORDS["first_person"].isdisjoint(words):
        return item
    text = f"{lead.text} {item.text[start:]}"
    return replace(lead, text=text, facts=tuple(dict.fromkeys(lead.facts + item.facts)))


def _clauses(text: str, blank: Clause, facts: Sequence[Fact]) -> Iterator[Clause]:
    folded = fold(text)
    third = None
    for sentence in sentence_spans(text):
        if not _quoting(facts, *sentence):
            # It may have been forgotten, so it does not even say who "she" is.
            third = None
            yield replace(blank)
            continue
        implied: str | None = blank.speaker
        supposed = False
        for start, end in _clause_spans(folded, sentence):
            cited = _quoting(facts, start, end)
            quoted_to = max((fact.span[1] for fact in cited), default=end)
            clause = replace(
                blank,
                text=text[start : min(end, quoted_to)],
                facts=cited,
                quoted_from=max(0, cited[0].span[0] - start) if cited else 0,
                asked=is_question(folded[start:end]),
                supposed=supposed,
                implied=implied,
                third=third,
            )
            yield clause
            supposed = supposed or _supposes(clause)
            subjects = [m.who for m in clause.people if not m.possessive]
            implied = subjects[0] if subjects else implied
            third = last_other(clause.people, blank.speaker) or third


def _supposes(clause: Clause) -> bool:
    return bool(clause.has(WORDS["supposing"]) and not clause.has(WORDS["asides"]))


def _quoting(facts: Sequence[Fact], start: int, end: int) -> tuple[Fact, ...]:
    """Facts seldom nest, so those that overlap a stretch start just before its end."""
    last = bisect_right(facts, end - 1, key=lambda fact: fact.span[0])
    near = {fact.span: fact for fact in reversed(facts[max(0, last - 8) : last])}
    return tuple(fact for span, fact in sorted(near.items()) if span[1] > start)


def _clause_spans(folded: str, sentence: Span) -> Iterator[Span]:
    start, end = sentence
    breaks = [match.span() for match in _BREAK.finditer(folded, start, end)]
    for stop, resume in [*breaks, (end, end)]:
        if conjunction := _CONJUNCTION.match(folded, start, stop):
            start = conjunction.end()
        if 0 < stop - start <= _LONGEST_CLAUSE:
            yield start, stop
        start = resume
