"""A message's sentences as facts, word for word."""

import re
from collections.abc import Iterator

from uac_git.engines.language.dates import annotate_dates
from uac_git.engines.language.sentences import sentence_spans
from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.lexicon import WORDS, tokenize
from uac_git.engines.offline.reading.people import Mention, find_people, last_other
from uac_git.engines.offline.reading.splitting import day_said, is_question
from uac_git.model.lines import Message
from uac_git.model.reply import Statement
from uac_git.model.schema import OWNER
from uac_git.model.settings import Settings

_SOCIAL = re.compile(
    r"\b(?:hi|hello|hey|thanks|thank you|bye|wow|congrats),? (\w+)\W*\Z"
)
_EMPTY_QUESTION = WORDS["empty_questions"] | WORDS["pleasantries"]
# A sentence says whom it is about early on.
_OPENING = 200


def statements_in(message: Message, settings: Settings) -> Iterator[Statement]:
    speaker = OWNER if message.role == "user" else message.speaker or "someone"
    said = day_said(message)
    keeps_all = message.source == "remember"
    third = None
    for start, end in sentence_spans(message.text, keep_code=keeps_all):
        quote = message.text[start:end]
        if keeps_all or _says_something(quote):
            people = find_people(tokenize(quote[:_OPENING]), speaker, third)
            subject = _subject(people, speaker)
            third = last_other(people, speaker) or third
            text = annotate_dates(quote, said, settings.date_order)
            yield Statement(message.id, quote, text, subject)


def _says_something(sentence: str) -> bool:
    folded = fold(sentence)
    words = WORD.findall(folded)
    greeting = _SOCIAL.search(folded) if len(words) < 8 else None
    if greeting and sentence[greeting.start(1)].isupper():
        words.pop()
    if WORDS["pleasantries"].issuperset(words):
        return False
    asks = is_question(folded) or words[0] in WORDS["requests"]
    return not (asks and _EMPTY_QUESTION.issuperset(words))


def _subject(people: list[Mention], speaker: str) -> str:
    """Someone else only if the sentence opens with them and leaves the speaker out."""
    if not people or people[0].first > 2 or people[0].who is None:
        return speaker
    is_shared = any(m.who == speaker and not m.possessive for m in people)
    return speaker if is_shared else people[0].who
