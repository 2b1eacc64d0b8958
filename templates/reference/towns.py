"""Whether an address is in a person's home town. The word lists are model-compiled."""

import re

from reference.places import NAMES, US_STATES, countries_in, words_of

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
# An address is in the local language, and its owner may not be.
SPELLINGS = """antwerp antwerpen, athens athina, brussels bruxelles brussel,
    cologne koln koeln, copenhagen kobenhavn, dusseldorf duesseldorf, florence firenze,
    geneva geneve genf, gothenburg goteborg, hanover hannover, krakow cracow,
    lisbon lisboa, milan milano, munich munchen muenchen, naples napoli,
    nuremberg nurnberg nuernberg, porto oporto, prague praha, rome roma,
    seville sevilla, turin torino, venice venezia, vienna wien, warsaw warszawa,
    zurich zuerich"""
USUAL = {name: row.split()[0] for row in SPELLINGS.split(",") for name in row.split()}
COUNTRIES = {code for code, is_area in NAMES.values() if code}


def plain(text: str) -> str:
    return " ".join(USUAL.get(word, word) for word in words_of(text))


def parts_of(address: str) -> list[str]:
    """Its names, which punctuation, house numbers and postcodes set apart."""
    pieces = re.split(r"[,;/()|\n]| [-–] |\b\w*\d\w*", address)
    return [name for name in map(plain, pieces) if name]


def is_area(name: str) -> bool:
    """A country, a state, or the code of one."""
    if name in NAMES:
        return NAMES[name][1] and name not in ALSO_TOWNS
    return len(name) <= 2 and name.isascii()


def is_known_town(name: str) -> bool:
    return name in NAMES and not NAMES[name][1]


def is_street(name: str) -> bool:
    is_marked = name.split()[-1] in STREET_AFTER.split()
    return is_marked or bool(re.search(STREET_IN_ONE, name))


def states_in(parts: list[str]) -> set[str]:
    return {part.split()[-1].upper() for part in parts} & set(US_STATES.split())


def town_of(home: str) -> str:
    """Empty if it names none, or only a country."""
    names = [
        re.sub(AFTER_TOWN, "", name)
        for name in parts_of(home)
        if name.split()[-1] not in STREET_AFTER.split()
    ]
    names = [name for name in names if not is_area(name)]
    known = [name for name in names if is_known_town(name)]
    unlike_streets = [name for name in names if not re.search(STREET_IN_ONE, name)]
    return (known or unlike_streets or names or [""])[0]


def is_named(town: str, text: str) -> bool:
    return f" {town} " in f" {plain(text)} "


def is_in_town(address: str, home: str, countries: set[str]) -> bool:
    """`countries` are those that the home may be in, or none if that is unknown."""
    town, parts = town_of(home), parts_of(address)
    here, there = states_in(parts_of(home)[1:]), states_in(parts[1:])
    if here and there and not here & there:
        return False
    for number, part in enumerate(parts):
        before, found, after = f" {part} ".partition(f" {town} ")
        if not found or re.search(STREET_BEFORE, f"{before} "):
            continue
        if set(after.split()) & set(STREET_AFTER.split()):
            continue
        # "Café Berlin, Kassel" names another town, and "Paris, Texas" another country.
        later = [n for n in parts[number + 1 :] if n != town and not is_street(n)]
        if before and not all(is_area(name) for name in later):
            continue
        if after and any(is_known_town(name) for name in later):
            continue
        named = countries_in(", ".join([f"{town} {after}", *later])) & COUNTRIES
        if not countries or not (after or later) or named <= countries:
            return True
    return False
