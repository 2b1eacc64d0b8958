"""Look-ups in the drug table, by names as people say them. Not medical advice."""

import re

from reference.drugs import (
    BRANDS,
    CLASS_NAMES,
    CLASSES,
    CROSS_REACTIONS,
    EVERYDAY_ALLERGENS,
    FAMILIES,
    FORMS,
)

SALTS = {"calcium", "magnesium", "potassium"}

MEMBERS: dict[str, list[str]] = {}
for generic, listed in CLASSES.items():
    for listed_class in listed.split():
        MEMBERS.setdefault(listed_class, []).append(generic)


def respell(word: str) -> str:
    """One spelling for penicillin and penicilin, or amoxicillin and amoxycillin."""
    if len(word) < 7:
        return word
    word = word.replace("ph", "f").replace("y", "i")
    return re.sub(r"([a-z])(?=\1)", "", word)


def words(name: str) -> tuple[str, ...]:
    # "Aspirin-free" and "non-penicillin" name what is not in it.
    name = re.sub(r"['’]|\bnon[- ]\w+|\b\w+-free\b", "", name.casefold())
    return tuple(respell(word) for word in re.findall(r"[^\W\d_]+|\d+", name))


def members(classes: str) -> set[str]:
    """The generics in any of these space-separated classes."""
    return {drug for kind in classes.split() for drug in MEMBERS.get(kind, [])}


EVERYDAY_WORDS = set(words(EVERYDAY_ALLERGENS))
FORM_WORDS = set(words(FORMS))
SPELLED: dict[str, dict[tuple[str, ...], str]] = {}


def names_like(word: str) -> dict[tuple[str, ...], str]:
    """The table's names that can start so, by their words. All of them take long."""
    initials = {"f": "fp", "i": "iy"}.get(word[0], word[0])
    if initials not in SPELLED:
        names = [*CLASS_NAMES, *CLASSES, *BRANDS]
        SPELLED[initials] = {words(name): name for name in names if name[0] in initials}
    return SPELLED[initials]


def phrases(name: str) -> list[str]:
    """The table's names within a name. The longest wins: Sudafed PE is not Sudafed."""
    found = []
    rest = words(name)
    while rest:
        names = names_like(rest[0])
        known = [rest[:size] for size in (4, 3, 2, 1) if rest[:size] in names]
        found += [names[phrase] for phrase in known[:1]]
        rest = rest[len(known[0]) if known else 1 :]
    return found


def ingredients(name: str) -> list[set[str]]:
    """For each drug or class in a name, the generics that it can mean.

    "Augmentin 875" gives two sets of one, "antibiotics" one large set, and a name that
    is not in the table none.
    """
    drugs: set[str] = set()
    kinds = []
    for phrase in phrases(name):
        if phrase in CLASS_NAMES:
            kinds.append(members(CLASS_NAMES[phrase]))
        else:
            drugs.update(BRANDS.get(phrase, phrase).split("+"))
    # Losartan potassium is not a potassium supplement.
    if drugs - members("supplement"):
        drugs = drugs - SALTS
    found = [{drug} for drug in sorted(drugs)]
    # In "sulfa antibiotics" the wider word only describes the narrower one.
    for kind in sorted(kinds, key=len):
        if not any(kind & narrower for narrower in found):
            found.append(kind)
    return found


def traits(drug: str) -> set[str]:
    """A generic and its classes."""
    return {drug, *CLASSES[drug].split()}


def allergens(substance: str) -> set[str]:
    """The generics that an allergy names, and the classes that it is sure to be in."""
    found: set[str] = set()
    for drugs in ingredients(substance):
        # One sulfa drug is also an aminosalicylate, but "sulfa" does not say so.
        shared = [one for one in traits(min(drugs)) if drugs <= members(one)]
        found.update(drugs, shared)
    return found


def shared_family(drug: str, avoided: set[str]) -> str | None:
    """The name of a family that holds both a generic and some `allergens`."""
    shared = traits(drug) & avoided
    return next((name for kind, name in FAMILIES.items() if kind in shared), None)


def cross_reacts(drug: str, avoided: set[str]) -> bool:
    """Whether a reaction to some `allergens` sometimes carries to a generic."""
    own = traits(drug)
    return any(
        (one in own and other in avoided) or (other in own and one in avoided)
        for one, other in CROSS_REACTIONS
    )


def is_among(word: str, singulars: set[str]) -> bool:
    endings = [("s$", ""), ("es$", ""), ("ies$", "y")]
    forms = [word] + [re.sub(plural, ending, word) for plural, ending in endings]
    return any(respell(form) in singulars for form in forms)


def bare(name: str) -> list[str]:
    """A name's words without its dose and form. The 6 of vitamin B6 stays."""
    undosed = re.sub(r"\b\d+", " ", name)
    return [word for word in words(undosed) if not is_among(word, FORM_WORDS)]


def same_name(name: str, other: str) -> bool:
    """Whether two names are equal but for case, dose and form."""
    return (bare(name) or name.casefold()) == (bare(other) or other.casefold())


def may_be_drug(substance: str) -> bool:
    """False only for what is known to be something else, such as peanuts."""
    everyday = any(is_among(word, EVERYDAY_WORDS) for word in words(substance))
    return bool(ingredients(substance)) or not everyday


def named(listing: str) -> set[str]:
    """The generics in a table's list, such as "nsaid, warfarin, not aspirin"."""
    found: set[str] = set()
    for item in listing.split(", "):
        name = item.removeprefix("not ")
        drugs = set(MEMBERS.get(name) or [name])
        found = found | drugs if name == item else found - drugs
    return found


LOCAL_FORM = r"\b(cream|gel|lotion|ointment|shampoo|topical|(eye|ear) ?drops?)\b"
# These act on the whole body, or are warned against, even from the skin or the eye.
ABSORBED = named(
    "androgen, estrogen, miconazole, nitrate, opioid, timolol, topical-retinoid"
)


def absorbed(name: str, dose: str | None) -> list[set[str]]:
    """The `ingredients` that reach the blood: none, for most creams and eye drops."""
    # A gel cap is swallowed.
    form = re.sub(r"(soft|liquid?)[- ]gel|gel[- ]cap", "", f"{name} {dose}".lower())
    local = re.search(LOCAL_FORM, form)
    # Whoever says "anti-inflammatories" does not mean a daily aspirin.
    found = [drugs - {"aspirin"} or drugs for drugs in ingredients(name)]
    return [drugs for drugs in found if not local or drugs <= ABSORBED]
