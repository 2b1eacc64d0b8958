"""Do these clash? Two mentions that clash by the tables, where no two records do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import combinations

from msgspec import structs

from uac_git.model.doubts import Change, Doubt
from uac_git.model.ids import make_id
from uac_git.model.lines import Fact
from uac_git.model.reference import reference, standard_rule
from uac_git.model.schema import OWNER, Severity
from uac_git.model.text import one_line
from uac_git.questions.mentions import SOMEONE, Mention, Role, in_facts, in_record
from uac_git.replay.overview import NAME_FIELDS
from uac_git.replay.state import State

Verdict = tuple[Severity, str]
# The mentions of one thing by one person, in the order said.
Side = list[Mention]

_RULES: dict[tuple[Role, Role], str] = {
    ("allergies", "medications"): "drug_allergy",
    ("conditions", "medications"): "drug_condition",
    ("medications", "medications"): "drug_interaction",
    ("food allergy", "dish"): "food_allergy",
}
_MOST_DISHES = 4


def clashes(state: State, facts: Iterable[Fact], day: date) -> Iterator[Doubt]:
    """Those that may matter on this day or later."""
    records = [
        mention
        for record in (*state.records.values(), *state.retired.values())
        if record.collection in NAME_FIELDS and state.types[record.collection].standard
        for mention in in_record(record, record.id in state.retired)
    ]
    said = [m for m in in_facts(facts, day) if m.things and m.until >= str(day)]
    if not said:
        return
    names = _one_name_each(state)
    everyone = {
        names.get(who.casefold(), who)
        for mention in (*records, *said)
        for who in mention.people
    }
    sides: dict[str, dict[object, Side]] = defaultdict(lambda: defaultdict(list))
    mentions = [*records, *_unrecorded(said, [*records, *_corrected(state)])]
    mentions.sort(key=lambda m: max(state.order_of(state.facts[f]) for f in m.facts))
    for mention in mentions:
        people = {names.get(who.casefold(), who) for who in mention.people}
        for who in people | (everyone - {OWNER} if SOMEONE in people else set()):
            sides[who][mention.role, mention.things].append(mention)
    seen = set()
    for who in sorted(sides, key=lambda who: (who != OWNER, who == SOMEONE, who)):
        standing = filter(None, (_standing(s, str(day)) for s in sides[who].values()))
        for doubt in _of_person(state, who, list(standing)):
            # The same words may be about either of two people.
            if (key := (doubt.quoted, doubt.message.partition(" Yes")[0])) not in seen:
                seen.add(key)
                yield doubt


def _one_name_each(state: State) -> dict[str, str]:
    """As records spell each person. "My sister" is Ana, if there is just one."""
    names = {record.who.casefold(): record.who for record in state.records.values()}
    relatives = defaultdict(set)
    for record in state.records.values():
        if record.collection == "people" and (name := record.values.get("name")):
            relatives[str(record.values.get("relation")).casefold()].add(str(name))
    return names | {r: min(one) for r, one in relatives.items() if len(one) == 1}


def _corrected(state: State) -> Iterator[Mention]:
    """The names that records had before the owner put them right."""
    for (collection, _, *key), name in state.former_keys.items():
        if key and collection in NAME_FIELDS and (record := state.find(name)):
            values = {NAME_FIELDS[collection]: key[0]}
            yield from in_record(structs.replace(record, values=values), True)


def _unrecorded(said: Sequence[Mention], records: Sequence[Mention]) -> list[Mention]:
    """Where a record was made of the very words, it counts, even if it was deleted."""
    recorded: dict[str, list[Mention]] = defaultdict(list)
    for mention in records:
        for fact in mention.facts:
            recorded[fact].append(mention)
    return [
        mention
        for mention in said
        if not any(r.things & mention.things for r in recorded[mention.facts[0]])
    ]


def _standing(side: Side, day: str) -> Side:
    """A record that holds, or else what was said since the thing last ended."""
    held = [m for m in side if m.record and not m.is_over and m.until >= day]
    if held:
        return held[-1:]
    endings = [n for n, mention in enumerate(side) if mention.is_over or mention.record]
    return side[max(endings, default=-1) + 1 :]


def _of_person(state: State, who: str, sides: Sequence[Side]) -> Iterator[Doubt]:
    dishes: dict[int, Side] = defaultdict(list)
    for pair in combinations(sides, 2):
        for one, other in (pair, pair[::-1]):
            rule = _RULES.get((one[0].role, other[0].role))
            if not rule or rule in state.rules or (one[0].record and other[0].record):
                continue
            if rule == "food_allergy":
                if one[0].things & other[0].things:
                    dishes[sides.index(one)] += _apart(state, other, one)
            elif verdict := _assessed(rule, one[-1].meant, other[-1].meant):
                taken = [m for m in other if not any(_is_twin(m, o) for o in one)]
                yield from [_doubt(who, one, taken, *verdict)] if taken else ()
            break
    for number, served in dishes.items():
        if served:
            served.sort(key=lambda mention: mention.day)
            yield _food_doubt(who, sides[number], served)


def _is_twin(one: Mention, other: Mention) -> bool:
    """A bare "penicillin" may be either, but twice over it is no clash."""
    return one.things == other.things and (one.facts == other.facts or other.is_guess)


def _apart(state: State, dishes: Side, allergy: Side) -> Side:
    """Whoever names both in one message needs no warning."""
    messages = {state.facts[f].message for mention in allergy for f in mention.facts}
    return [m for m in dishes if state.facts[m.facts[0]].message not in messages]


@lru_cache(maxsize=65_536)
def _assessed(rule: str, one: str, other: str) -> Verdict | None:
    assess, absorbed = standard_rule(rule).assess, reference("medicine").absorbed
    verdict: Verdict | None
    if rule == "drug_allergy":
        verdict = assess(other, one)
    elif rule == "drug_condition":
        held = reference("contraindications").conditions_in(one)
        verdict = assess(absorbed(other, None), held)
    else:
        verdict = assess(absorbed(one, None), absorbed(other, None))
    return verdict if verdict and verdict[0] != "info" else None


def _doubt(who: str, one: Side, other: Side, severity: Severity, why: str) -> Doubt:
    first, second = one[-1], other[-1]
    return Doubt(
        make_id("q", "clash", who, sorted(_key(m) for m in (first, second))),
        "clash",
        severity,
        f"Do these clash? {_opening(first)} and"
        f" {_told(second)}: {why}. Yes records both {_as_whose(who)}.",
        facts=_facts([*one, *other]),
        quoted=_facts(_shown(one) + _shown(other)),
        yes=(_change(who, first), _change(who, second)),
        until=min(first.until, second.until),
        said=max(first.day, second.day),
    )


def _food_doubt(who: str, allergy: Side, dishes: Side) -> Doubt:
    first, shown = allergy[-1], dishes[-_MOST_DISHES:]
    served = ", ".join(dict.fromkeys(one_line(m.written, 40) for m in shown))
    held = " or ".join(sorted({t for m in shown for t in m.things & first.things}))
    whose = "your" if who == OWNER else f"{one_line(who, 40)}'s"
    return Doubt(
        make_id("q", "clash", who, _key(first)),
        "clash",
        "warning",
        f"Do these clash? {_opening(first)}, and {served},"
        f" which may hold {held}. Yes raises an alert {_as_whose(who)}.",
        facts=_facts([*allergy, *dishes]),
        quoted=_facts(_shown(allergy) + shown),
        yes=(_change(who, first),),
        alert=f"Food allergy: {served} may hold {held}, which conflicts with {whose}"
        f" {_told(first).removeprefix('an ')}. Ask what is in it, or choose another"
        " dish.",
        until=min(first.until, max(m.until for m in dishes)),
        said=max(first.day, dishes[-1].day),
    )


def _key(mention: Mention) -> list[str]:
    return [mention.role, *sorted(mention.things)]


def _shown(side: Side) -> Side:
    """The latest, and of a record the statement that made it too."""
    last = side[-1]
    return [replace(last, facts=(last.facts[0], last.facts[-1]))]


def _facts(mentions: Iterable[Mention]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fact for m in mentions for fact in m.facts))


def _told(mention: Mention) -> str:
    name = one_line(mention.written, 60)
    if mention.meant.casefold() not in name.casefold():
        name += f" ({mention.meant})"
    if mention.role == "medications":
        return f"taking {name}"
    is_illness = mention.role == "conditions" or mention.is_illness
    return name if is_illness else f"an allergy to {name}"


def _opening(mention: Mention) -> str:
    told = _told(mention)
    return told[0].upper() + told[1:]


def _as_whose(who: str) -> str:
    return "for you" if who == OWNER else f"for {one_line(who, 40)}"


def _change(who: str, mention: Mention) -> Change:
    if mention.record:
        return Change(mention.record, {})
    collection: str = mention.role
    if mention.role == "food allergy":
        collection = "conditions" if mention.is_illness else "allergies"
    # Their own word for a food, unless a rule would take it for an unknown drug.
    is_plain = not reference("medicine").may_be_drug(mention.written)
    name = mention.written if is_plain and collection == "allergies" else mention.meant
    # An earlier course may have the same name, and an end.
    values = {NAME_FIELDS[collection]: name} | dict.fromkeys(
        ["end"] * (collection != "allergies")
    )
    return Change("", values, collection, who, mention.facts)
