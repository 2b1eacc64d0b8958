"""Turning any name into one that Python, mypy and the sandbox all accept.

Names are converted once, before they enter the log. Lengths are in UTF-8 bytes, and
keep every generated declaration on one line.
"""

import keyword
import re
import unicodedata

from uac_git.model.ids import digest

NAME_BYTES = 40
CLASS_BYTES = 28

# The sandbox refuses these, as names or as attributes.
_REFUSED = re.compile(
    r"print|printed|builtins|breakpoint|tb_(frame|next)|co_code"
    r"|f_(back|builtins|code|generator|globals|locals|trace)"
    r"|(gi|cr|ag)_(frame|code|await|origin|yieldfrom)"
)
# Generated modules use these themselves.
_USED = {"bool", "dataclass", "dataclasses", "facts", "int", "list", "str", "tuple"}
_NOT_FIELDS = _USED | {"id", "who", "mro"}
# Queries use these.
_HELPERS = """
    abs add_months all any callable chr date datetime days_between defaultdict dict
    divmod earliest enumerate filter float format frozenset getattr isinstance iter
    latest len map max mean median min next ord pow query_result range repr reversed
    round set slice sorted sum time timedelta today zip
"""
_NOT_COLLECTIONS = _USED | set(_HELPERS.split())
IMPORTED_CLASSES = frozenset(
    {"Date", "Decimal", "Literal", "Record", "RoughDate", "Time"}
)


def field_name(name: str) -> str:
    return _identifier(name, _NOT_FIELDS)


def collection_name(name: str) -> str:
    return _identifier(name, _NOT_COLLECTIONS)


def domain_name(name: str) -> str:
    # It is also a file name, and file systems differ on what else is the same name.
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return _identifier(plain if re.search("[A-Za-z]", plain) else "other", set())


def class_name(name: str) -> str:
    words = re.findall("[A-Za-z0-9]+", unicodedata.normalize("NFKD", name))
    camel = "".join(word[0].upper() + word[1:] for word in words)
    if not camel[:1].isalpha() or keyword.iskeyword(camel):
        camel = "Item" + camel
    return camel[:CLASS_BYTES]


def record_class_name(collection: str) -> str:
    """Diary for diaries, and BloodTest for blood_tests."""
    from pluralizer import Pluralizer

    *first, last = re.split("_+", collection.strip("_"))
    english = Pluralizer()  # type: ignore[no-untyped-call]
    # Words that people keep tables of, and that its rules would cut wrongly.
    english.add_singular_rule(re.compile("((?:^|[^eo])ache)s$"), "$1")
    english.add_irregular_rule("lens", "lenses")
    for word in ("data", "sms", "species"):
        english.add_uncountable_rule(word)
    return class_name(" ".join([*first, english.singular(last)]))


def _identifier(name: str, reserved: set[str]) -> str:
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).lower())
    kept = "".join(char if f"a{char}".isidentifier() else "_" for char in text)
    word = re.sub("_+", "_", kept).strip("_")
    if not word.isidentifier():
        word = f"n_{word}".rstrip("_")
    if len(word.encode()) > NAME_BYTES:
        head = word.encode()[: NAME_BYTES - 5].decode(errors="ignore").rstrip("_")
        word = f"{head}_{digest(word)[:4]}"
    if keyword.iskeyword(word) or word in reserved or _REFUSED.fullmatch(word):
        word += "_"
    return word
