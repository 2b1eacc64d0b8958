"""The places that a clause names."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from uac_git.engines.offline.lexicon import TRAVEL, Place, key_of, longest_name, places
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.people import could_be_name


class Destination(NamedTuple):
    """Tokens from `first` up to `after`."""

    place: Place
    first: int
    after: int


def destination_at(clause: Clause, index: int) -> Destination | None:
    """Past "the", "southern" and the like, and with the country of "Paris, Texas"."""
    while not (found := _named(clause, index)):
        if clause.word(index) not in TRAVEL["place_fillers"]:
            return None
        index += 1
    area = _area_after(clause, found.after)
    if area and found.place.kind == "place":
        place = area.place._replace(kind="place", name=found.place.name)
        return Destination(place, index, area.after)
    return found


# Every clause nearby asks again.
@lru_cache(maxsize=16)
def goals(clause: Clause) -> list[Destination]:
    """Without the places that a journey starts from or passes through."""
    found = destinations(clause)
    listed = [
        one
        for one, following in zip_longest(found, found[1:])
        if not _is_origin(clause, one, following)
    ]
    return listed or _unlisted_goal(clause)


def _unlisted_goal(clause: Clause) -> list[Destination]:
    """A name after "to" or "in", if the words or a range of days show a journey."""
    is_stay = clause.holds(TRAVEL["travel"]) and clause.has_range()
    if not (is_stay or clause.holds(TRAVEL["far"])):
        return []
    for index in range(1, len(clause.tokens)):
        after = index
        while after < len(clause.tokens) and could_be_name(clause.tokens[after]):
            if clause.is_date(after) or clause.mention_at(after):
                break
            after += 1
        if after > index and clause.word(index - 1) in ("to", "in"):
            name = clause.spelling(index, after)
            is_venue = clause.holds(TRAVEL["venues"], index, after + 1)
            if not (is_venue or key_of(name) in places()):
                return [Destination(Place("place", name, "", ""), index, after)]
    return []


def country_named(clause: Clause, indexes: Iterable[int]) -> str | None:
    """That of the first place or nationality that starts at one of the tokens."""
    for index in indexes:
        found = longest_name(clause.tokens, index, places())
        is_owned = clause.word(index - 1) in ("my", "a", "the")
        if found and (is_owned or clause.tokens[index].text != "us"):
            return places()[found[0]].country
    return None


def _is_origin(clause: Clause, one: Destination, following: Destination | None) -> bool:
    start = clause.tokens[one.first].start
    if clause.follows(TRAVEL["origins"], start):
        return not clause.follows(TRAVEL["back_from"] | TRAVEL["withdraws"], start)
    is_route = clause.word(one.after) in ("to", "-", ">", "→")
    return bool(following and is_route and following.first == one.after + 1)


def destinations(clause: Clause) -> list[Destination]:
    found: list[Destination] = []
    for index in range(len(clause.tokens)):
        is_new = not found or index >= found[-1].after
        if is_new and _named(clause, index) and (one := destination_at(clause, index)):
            found.append(one)
    return found


def _named(clause: Clause, index: int) -> Destination | None:
    found = longest_name(clause.tokens, index, places())
    if not found and "-" in clause.word(index):
        # A route, such as "Boston-Lisbon".
        key = key_of(clause.word(index).rpartition("-")[2])
        is_route = key_of(clause.word(index).partition("-")[0]) in places()
        found = (key, index + 1) if is_route and key in places() else None
    if not found and clause.word(index).removesuffix("'s") in places():
        found = clause.word(index).removesuffix("'s"), index + 1
    if not found or places()[found[0]].kind == "demonym":
        return None
    key, after = found
    text = clause.tokens[index].text
    is_split = after > index + 1 and " " not in places()[key].name
    needs_capital = is_split or key in TRAVEL["capitalised_places"]
    # Who writes in lower case gives no sign but the word before.
    is_led = clause.text.islower() and clause.word(index - 1) in ("to", "in", "for")
    if needs_capital and not text[0].isupper() and not (is_led and len(key) > 4):
        return None
    if key in TRAVEL["namesakes"] and clause.word(index - 1) in TRAVEL["meeting"]:
        return None
    if _is_longer_name(clause, after) or clause.word(after) in TRAVEL["venues"]:
        return None
    return Destination(places()[key], index, after)


def _is_longer_name(clause: Clause, after: int) -> bool:
    """As in "Boston Market" and "Paris Hilton"."""
    if after >= len(clause.tokens) or not could_be_name(clause.tokens[after]):
        return False
    return not clause.is_date(after) and clause.word(after) not in TRAVEL["place_words"]


def _area_after(clause: Clause, index: int) -> Destination | None:
    area = _named(clause, index + (clause.word(index) == ","))
    if not area or area.place.kind == "place":
        return None
    # "Paris, Italy and Spain" is a list.
    is_list = clause.word(area.after) in (",", "and") and _named(clause, area.after + 1)
    return None if is_list else area
