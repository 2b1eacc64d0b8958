"""Whether an address is in a person's home town. The word lists are model-compiled."""

import re

from reference.places import NAMES, countries_in, words_of

# "London Road" and "Rue de Berlin" are in any town.
STREET_AFTER = """allee ave avenue blvd boulevard close court crescent damm drive gasse
    highway hwy lane ln parkway pike place platz rd ring road square st str straat
    strasse street terrace way weg"""
STREET_BEFORE = (
    r"\b((rue|via|viale|calle|carrer|rua|piazza|plaza|avenida|corso|ulica|ul)( d\w?)?"
    r"|(avenue|boulevard|place|quai|route) d\w?|new) $"
)
STREET_IN_ONE = r"(str|strasse|straat|weg|gasse|platz|allee)$|^(rue|via|calle|rua) "
# "Frankfurt am Main" is often just Frankfurt.
AFTER_TOWN = r" ((am|an der|upon|on|sur) .*|\w\w)$|(?<=york) city$"
ALSO_TOWNS = (
    "hong kong",
    "luxembourg",
    "monaco",
    "new york",
    "singapore",
    "washington",
)
COUNTRIES = {code for code, is_area in NAMES.values() if code}


def parts_of(address: str) -> list[str]:
    """Its names, which punctuation, house numbers and postcodes set apart."""
    pieces = re.split(r"[,;/()|\n]| [-–] |\b\w*\d\w*", address)
    return [name for name in (" ".join(words_of(piece)) for piece in pieces) if name]


def is_area(name: str) -> bool:
    """A country, a state, or the code of one."""
    return (
        NAMES[name][1] and name not in ALSO_TOWNS if name in NAMES else len(name) <= 2
    )


def town_of(home: str) -> str:
    """Empty if it names none, or only a country."""
    names = [
        re.sub(AFTER_TOWN, "", name)
        for name in parts_of(home)
        if name.split()[-1] not in STREET_AFTER.split()
    ]
    names = [name for name in names if not is_area(name)]
    known = [name for name in names if name in NAMES and not NAMES[name][1]]
    unlike_streets = [name for name in names if not re.search(STREET_IN_ONE, name)]
    return (known or unlike_streets or names or [""])[0]


def is_named(town: str, text: str) -> bool:
    return f" {town} " in f" {' '.join(words_of(text))} "


def is_in_town(address: str, town: str, countries: set[str]) -> bool:
    """`countries` are those that the town may be in, or none if that is unknown."""
    parts = parts_of(address)
    for number, part in enumerate(parts):
        before, found, after = f" {part} ".partition(f" {town} ")
        if not found or re.search(STREET_BEFORE, f"{before} "):
            continue
        if set(after.split()) & set(STREET_AFTER.split()):
            continue
        # "Café Berlin, Kassel" names another town, and "Paris, Texas" another country.
        later = parts[number + 1 :]
        if before and not all(is_area(name) for name in later):
            continue
        named = countries_in(", ".join([f"{town} {after}", *later])) & COUNTRIES
        if not countries or not (after or later) or named <= countries:
            return True
    return False
