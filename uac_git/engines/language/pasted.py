"""Whether a message shows, by its shape, that its words are not its sender's news."""

import re
from collections import Counter

from uac_git.engines.language.tense import tense_of
from uac_git.engines.language.words import GRAMMAR, WORD, fold

QUOTATION = re.compile(
    r'(?<!\w)"[^"]{1,2000}+"|“[^“”]{1,2000}+”|^ {0,3}>.*+'
    r"|(?<!\w)['‘](?:I|My|We)\b[^\n]{1,300}?['’](?!\w)",
    re.MULTILINE,
)
_FENCED = re.compile(r'(```|~~~|""").*?\1', re.DOTALL)
_LAYOUT = re.compile(
    # Mail headers.
    r"^(?:subject|fwd?): |^from: .*\n(?:to|sent|date): |^-+ ?(?:forwarded|original) m"
    # A salutation, or a sign-off above a name.
    r"|(?:^|[:.?] )(?:dear (?!god|lord|me\b|diary)\w|to whom it)"
    r"|\n(?:\w+ )?(?:regards|sincerely|faithfully|thanks|best|wishes|cheers|love)"
    r"(?:, |,?\n+)\w+(?: [\w.]+)?\Z"
    # Two rows of a table, or keys with values.
    r"|^(?:[^\n|\t]*+[|\t]){2}.*\n(?:[^\n|\t]*+[|\t]){2}"
    r"|^(?:[^\n,;]++[,;](?! )){2}.*\n[^\n,;]++[,;](?! )|[{,]\s*+[\"']\w+[\"']: ?\S"
    # Dialogue in a story.
    r'|[,?!]" \w+ (?:said|says|\w+ed)\b',
    re.MULTILINE,
)
_TURN = re.compile(r"^(?:\[[^\]\n]{1,30}\] )?([a-z][\w .]{0,24}): (.*)", re.MULTILINE)
_BREAK = re.compile(r":\s|\n")
_FOR = re.compile(r" for (?:my|our|the) ")
_SENTENCE = re.compile(r"\w[^.!?\n]*")
_POLITE = re.compile(
    r"^\W*(?:(?:ok|hey|hi|now|also|please|pls|just|(?:can|could|would) (?:you|u)"
    r"|help me)\b\W*)*"
)
# In characters: the most that is a request, and the least that is a block of text.
_SHORT = 300
_BLOCK = 60


def is_pasted(text: str) -> bool:
    """Pasted, quoted, forwarded or invented. In doubt, it is."""
    # Folding would turn the tabs of a table into spaces.
    rows = text.strip().splitlines()
    lines = "\n".join(fold(row.strip().replace("\t", "|")) for row in rows)
    return bool(
        len(QUOTATION.sub("", _FENCED.sub("", text))) * 3 < len(text)
        or _LAYOUT.search(lines)
        or _is_transcript(lines)
        or _has_lead_in(lines)
        or _has_closing_request(lines)
        or _is_set_apart(lines)
        or _is_commission(lines)
        or _is_narration(lines)
        or starts_fiction(text)
    )


def starts_fiction(text: str) -> bool:
    """Does it ask for a story or a game, which later messages may carry on?"""
    for words in filter(None, map(_words, _SENTENCE.findall(fold(text[:_SHORT])))):
        is_asked = words[0] in GRAMMAR.inventing and GRAMMAR.fictions & {*words[:7]}
        is_cast = words[0] in ("you", "you're") and "play" in words
        if is_asked or is_cast or words[0] in GRAMMAR.pretending:
            return True
    return False


def _words(sentence: str) -> list[str]:
    polite = _POLITE.match(sentence)
    return WORD.findall(sentence[polite.end() if polite else 0 :])


def _is_spoken(text: str) -> bool:
    return not GRAMMAR.speaking.isdisjoint(WORD.findall(text))


def _is_transcript(lines: str) -> bool:
    """People take turns and say "I" or "you". The headings of a note seldom do."""
    if len(turns := _TURN.findall(lines)) < 2:
        return False
    labels = {label for label, _ in turns}
    signs = sum(_is_spoken(said) for _, said in turns) + 2 * (len(turns) - len(labels))
    is_note = GRAMMAR.headings.intersection(" ".join(labels).split())
    return len(labels) > 1 and signs > 1 and not is_note


def _has_lead_in(lines: str) -> bool:
    """A few words that speak of a text, or point at one, and then that text."""
    for cut in _BREAK.finditer(lines, 0, _SHORT):
        rest = lines[cut.end() :].strip()
        leads = _SENTENCE.findall(lines[: cut.start()].rpartition("\n")[2])
        is_below = "\n" in lines[cut.start() : cut.end() + 1]
        is_block = is_below or _SENTENCE.findall(rest)[1:]
        # One sentence is likely their own if it follows news, or is meant for someone.
        is_meant = leads[1:] or _FOR.search(lines, 0, cut.start())
        if not rest or (is_meant and not is_block):
            continue
        end = lines[cut.start() - 1 : cut.start() + 1] if is_below else ":"
        if any(
            _introduces(lead, end, rest) for lead in (leads if is_below else leads[-1:])
        ):
            return True
    opening, _, rest = lines.partition(". ")
    return len(rest) > _BLOCK and "".join(_words(opening)[:1]) in GRAMMAR.editing


def _introduces(lead: str, end: str, rest: str) -> bool:
    words = _words(lead)
    if not words or GRAMMAR.keeping & {*words}:
        return False
    is_mine = {"i", "my", "we"} & {*words} and not GRAMMAR.pointing & {*words}
    is_text = GRAMMAR.texts & {*words} and (":" in end or not is_mine)
    is_order = not tense_of(words[0]) and GRAMMAR.pointing & {*words[1:3]}
    # "Thoughts?" and "from a forum:" say nothing of their sender.
    is_bare = ("?" in end or words[0] == "from") and not is_mine and len(rest) > _BLOCK
    is_request = GRAMMAR.editing & {*words} or (is_order and _is_spoken(rest))
    return bool(is_text or is_bare or is_request)


def _has_closing_request(lines: str) -> bool:
    """A text, and then a line or a sentence on what to do with it."""
    if len(lines) <= _BLOCK:
        return False
    last = "".join(_SENTENCE.findall(lines[-_SHORT:])[-1:])
    block, line = lines[: lines.rfind(last)], lines.rpartition("\n")[2]
    words = {*_words(line if len(line) < min(_SHORT, len(lines) / 2) else last)}
    is_request = GRAMMAR.editing & words and not GRAMMAR.keeping & words
    is_about_it = GRAMMAR.pointing & words or line != lines
    return bool(is_request and is_about_it) and len(block) > _BLOCK


def _is_set_apart(lines: str) -> bool:
    """One short line about a text, with an empty line between the two."""
    if "\n\n" not in lines:
        return False
    first, _, below = lines.partition("\n\n")
    above, _, last = lines.rpartition("\n\n")
    for line, block, is_first in ((first, below, True), (last, above, False)):
        words = {*WORD.findall(line)}
        is_short = "\n" not in line and len(line) < min(_SHORT / 2, len(block))
        if not is_short or len(block) < _BLOCK or words & GRAMMAR.keeping:
            continue
        points = words & (GRAMMAR.pointing | GRAMMAR.fictions)
        opens = points or (line.endswith(("?", ":")) and "i" not in words)
        # "Is this safe?" below their own news asks about that news.
        closes = points and "?" not in line and not _is_spoken(line)
        if opens if is_first else closes:
            return True
    return False


def _is_commission(lines: str) -> bool:
    """It orders a piece of writing, and says nothing of its sender."""
    own = QUOTATION.sub("", lines)
    verb = "".join(_words(own[:_SHORT])[:1])
    return verb in GRAMMAR.composing and not _is_spoken(own)


def _is_narration(lines: str) -> bool:
    """Several sentences on what he or she did, with no "I" and no "today"."""
    words = WORD.findall(lines)
    if sum(word in ("he", "she", "his", "her") for word in words) < 2:
        return False
    tenses = Counter(map(tense_of, words))
    is_told = tenses["past"] > 2 + 3 * (tenses["present"] + tenses["future"])
    return is_told and not GRAMMAR.here_and_now & {*words}
