"""Taking secrets out of text before it is stored, since git never forgets."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from uac_git.model.text import count
from uac_git.sources.phrases import any_of
from uac_git.sources.unseen import ODD_SPACE

Span = tuple[int, int]

# A key that was cut short has no END line, so its run of base64 is taken instead.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----)){0,20000}+-----END [A-Z0-9 ]{0,50}-----"
    r"|(?:(?:\s|\\[nr])*+[A-Za-z0-9+/=]{16,}+)++)"
)
_VENDOR_KEY = re.compile(
    r"(?<![\w-])(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}"
    r"|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}"
    r"|xox[abeprs]-[\w-]{15,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}"
    r"|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}|(?:pypi|xai)-[\w-]{40,}|ya29\.[\w-]{30,}"
    r"|SG\.[\w-]{20,}\.[\w-]{20,}|eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,})",
    re.ASCII,
)
_NAMED_KEY = re.compile(
    r"(?:(?:api[ _-]?key|(?:access|secret|private)[ _-]key|secret|token)"
    r"[\"'`*]{0,3}(?: ?[:=]| is:?)|bearer ) ?[\"'`]?([\w+/.~-]{16,}+={0,2})",
    re.ASCII | re.IGNORECASE,
)
_PASSWORD = re.compile(
    r"(?:pass(?:word|wd|phrase|code|wort)|(?<![a-z])pwd|(?<=_)pass|(?-i:\bPIN))"
    r"(?: code| number)?(?: (?:for|to|on|of)(?: [\w.@'-]{1,30}){1,4}?)?[\"'`*]{0,3}"
    r"(?: ?(?P<sign>[:=])\*{0,2}| (?P<verb>is|was)(?: now| still)?:?(?= )| to(?= ))"
    r" {0,3}"
    r"(?:(?P<mark>[\"'`])(?P<quoted>[^\n]{1,100}?)(?P=mark)|“(?P<curly>[^\n”]{1,100})”"
    r"|(?P<bare>[^\s\"'`]{4,200}))",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"://[^\s:/@]{0,100}:([^\s/@]{1,200})@")
_CARD = re.compile(
    r"(?<![\w.+/-])[2-6]\d{3}"
    r"(?:\d{10,12}|([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))"
    r"(?![\w/]|[.-]\d)",
    re.ASCII,
)
# Luhn alone passes one number in ten, so the issuer's prefix and length count too.
_ISSUED = re.compile(
    r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6011|6[245]\d\d)\d{12}"
    r"|3[47]\d{13}|3[068]\d{12}"
)
# The groups of an IBAN or a tracking number.
_GROUP_BEFORE = re.compile(r"\b(?:[A-Z]{2}\d\d(?: [A-Z0-9]{4}){0,3}) \Z")
_NOT_A_VALUE = re.compile(r"\[redacted|[$<{%]|\*+\Z|[A-Za-z_.]+[(\[]|[a-z]+\.[a-z_]+\Z")
_DESCRIBES = re.compile(
    rf"\w+(?:ed|ing|ble|ly)|{any_of('about_passwords')}", re.IGNORECASE
)
_WORDS = re.compile(r"[^\W\d_]+(?:['’/-][^\W\d_]+)*")


def redact(text: str) -> tuple[str, Counter[str]]:
    """The text with "[redacted password]" and the like, and how many of each kind."""
    found: Counter[str] = Counter()
    lowered = ODD_SPACE.sub(" ", text).lower()
    if not _ANY_CUE.search(lowered):
        return text, found
    for kind, cues, find in _FINDERS:
        # Most text has no cue, and a substring test is far cheaper than a pattern.
        if cues and not any(cue in lowered for cue in cues):
            continue
        parts, at = [], 0
        for start, end in find(ODD_SPACE.sub(" ", text)):
            parts += [text[at:start], f"[redacted {kind}]"]
            found[kind] += 1
            at = end
        if parts:
            text = "".join([*parts, text[at:]])
    return text, found


def redaction_notes(found: Counter[str]) -> list[str]:
    kinds = ", ".join(count(number, kind) for kind, number in sorted(found.items()))
    return [f"Redacted {kinds}."] if found else []


def _private_keys(text: str) -> Iterator[Span]:
    return (match.span() for match in _PRIVATE_KEY.finditer(text))


def _vendor_keys(text: str) -> Iterator[Span]:
    # "sk-learn-compatible-estimators" is words, and keys are not.
    return (m.span() for m in _VENDOR_KEY.finditer(text) if not _is_slug(m[0]))


def _is_slug(text: str) -> bool:
    words = re.split("[-_]", text)
    return all(word.isalpha() and word.islower() and len(word) < 16 for word in words)


def _named_keys(text: str) -> Iterator[Span]:
    for match in _NAMED_KEY.finditer(text):
        value = match[1].rstrip(".")
        if any(map(str.isdigit, value)) and any(map(str.isalpha, value)):
            yield match.start(1), match.start(1) + len(value)


def _passwords(text: str) -> Iterator[Span]:
    for match in _PASSWORD.finditer(text):
        group = next(name for name in ("quoted", "curly", "bare") if match[name])
        value = match[group].rstrip(".,;)?") if group == "bare" else match[group]
        end = match.start(group) + len(value)
        if not value or _NOT_A_VALUE.match(value):
            continue
        # "My password is weak" gives none away; "my password is swordfish" does.
        word = value.rstrip("!:")
        is_word = _WORDS.fullmatch(word) and (word.islower() or word.istitle())
        is_last = value != match[group] or text[match.end() : match.end() + 1] in "\r\n"
        is_given = match["sign"] or (match["verb"] and not _DESCRIBES.fullmatch(word))
        if (
            group != "bare"
            or not is_word
            or match["sign"] == "="
            or (is_last and is_given)
        ):
            yield match.start(group), end


def _url_passwords(text: str) -> Iterator[Span]:
    matches = _URL_PASSWORD.finditer(text)
    return (match.span(1) for match in matches if not _NOT_A_VALUE.match(match[1]))


def _cards(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        digits = re.sub(r"\D", "", match[0])
        in_iban = _GROUP_BEFORE.search(text, max(0, match.start() - 25), match.start())
        if _ISSUED.fullmatch(digits) and _passes_luhn(digits) and not in_iban:
            yield match.span()


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + n % 2) for n, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in weighted) % 10 == 0


_FINDERS: list[tuple[str, tuple[str, ...], Callable[[str], Iterator[Span]]]] = [
    ("private key", ("private key",), _private_keys),
    ("API key", ("-", "_", "akia", "asia", "aiza", "ya29", "sg.", "eyj"), _vendor_keys),
    ("API key", ("key", "secret", "token", "bearer"), _named_keys),
    ("password", ("://",), _url_passwords),
    ("password", ("pass", "pwd", "pin ", "pin:", "pin="), _passwords),
    ("card number", (), _cards),
]
# Most cells of a table have no cue, nor the start of a card's number.
_ANY_CUE = re.compile(
    "|".join(
        [
            r"[0-9]{4}[ -]?[0-9]{4}",
            *(re.escape(c) for _, cues, _ in _FINDERS for c in cues),
        ]
    )
)
