"""The places that a clause names."""

from typing import NamedTuple

from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.lexicon import WORDS, Place, longest_name, places
from uac_git.engines.offline.people import could_be_name


class Destination(NamedTuple):
    """Tokens from `first` up to `after`."""

    place: Place
    first: int
    after: int


def destination_at(clause: Clause, index: int) -> Destination | None:
    """Past "the", "southern" and the like, and with the country of "Paris, Texas"."""
    while not (found := _named(clause, index)):
        if clause.word(index) not in WORDS["place_fillers"]:
            return _unlisted_town(clause, index)
        index += 1
    area = _area_after(clause, found.after)
    if area and found.place.kind == "place":
        place = area.place._replace(kind="place", name=found.place.name)
        return Destination(place, index, area.after)
    return found


def destinations(clause: Clause) -> list[Destination]:
    found: list[Destination] = []
    for index in range(len(clause.tokens)):
        is_new = not found or index >= found[-1].after
        if is_new and _named(clause, index) and (one := destination_at(clause, index)):
            found.append(one)
    return found


def _named(clause: Clause, index: int) -> Destination | None:
    found = longest_name(clause.tokens, index, places())
    if not found or places()[found[0]].kind == "demonym":
        return None
    key, after = found
    text = clause.tokens[index].text
    needs_capital = (
        key in WORDS["capitalised_places"]
        or after > index + 1
        and " " not in places()[key].name
    )
    if needs_capital and not text[0].isupper():
        return None
    if _is_longer_name(clause, after) or clause.word(after) in WORDS["venues"]:
        return None
    return Destination(places()[key], index, after)


def _is_longer_name(clause: Clause, after: int) -> bool:
    """As in "Boston Market" and "Paris Hilton"."""
    if after >= len(clause.tokens) or not could_be_name(clause.tokens[after]):
        return False
    return not clause.is_date(after) and clause.word(after) not in ("trip", "city")


def _area_after(clause: Clause, index: int) -> Destination | None:
    area = _named(clause, index + 1) if clause.word(index) == "," else None
    if not area or area.place.kind == "place":
        return None
    # "Paris, Italy and Spain" is a list.
    is_list = clause.word(area.after) in (",", "and") and _named(clause, area.after + 1)
    return None if is_list else area


def _unlisted_town(clause: Clause, index: int) -> Destination | None:
    area = _area_after(clause, index + 1)
    if not area or not could_be_name(clause.tokens[index]):
        return None
    place = area.place._replace(kind="place", name=clause.tokens[index].text)
    return Destination(place, index, area.after)
