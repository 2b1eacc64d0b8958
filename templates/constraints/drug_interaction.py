"""Warns when one person's overlapping medications have a major interaction."""

from datetime import date
from itertools import combinations, product

from domains.health import Medication, medications
from reference.interactions import DOUBLED, INTERACTIONS
from reference.medicine import absorbed, bare, ingredients, named
from reference.phrasing import period
from uac import Alert, Severity, latest, overlap, same_person, whose

ROWS = [(named(a), named(b), severity, harm) for a, b, severity, harm in INTERACTIONS]


def check(today: date) -> list[Alert]:
    current = [one for one in medications if latest(one.end or date.max) >= today]
    drugs = {one.id: absorbed(one.name, one.dose) for one in current}
    alerts = [
        conflict(one, other, *finding)
        for one, other in combinations(current, 2)
        if same_person(one, other)
        and overlap(one.start, one.end, other.start, other.end)
        and (finding := assess(drugs[one.id], drugs[other.id]))
    ]
    unlisted = {
        (one.who.casefold(), *bare(one.name)): one
        for one in current
        if not ingredients(one.name)
    }
    return alerts + [unchecked(one) for one in unlisted.values()]


def assess(
    first: list[set[str]], second: list[set[str]]
) -> tuple[Severity, str] | None:
    # Coumadin beside warfarin, or beside "blood thinner", is one drug told twice.
    if first == second:
        return None
    pairs = [(a, b) for a, b in product(first, second) if not (a <= b or b <= a)]
    pairs = pairs + [(b, a) for a, b in pairs]
    # A class, such as "antibiotics", conflicts only if all of its drugs do.
    found = [
        (severity, harm)
        for left, right, severity, harm in ROWS
        for a, b in pairs
        if a <= left and b <= right
    ]
    if found:
        return min(found, key=lambda one: ["critical", "warning", "info"].index(one[0]))
    for drugs in first:
        if drugs in second and drugs <= named(DOUBLED):
            return "warning", f"both contain {min(drugs)}, which risks an overdose"
    if any(a & row[0] and b & row[1] for a, b in pairs for row in ROWS):
        return "info", "some drugs of that kind interact, so the exact name is needed"
    return None


def conflict(
    one: Medication, other: Medication, severity: Severity, harm: str
) -> Alert:
    verdict = "may conflict" if severity == "info" else "conflicts"
    message = (
        f"Drug interaction: {whose(one)} {one.name}{period(one.start, one.end)} "
        f"{verdict} with {whose(other)} {other.name}{period(other.start, other.end)}: "
        f"{harm}. Ask the prescriber or a pharmacist before the next dose."
    )
    return Alert(severity, message, [one, other])


def unchecked(medication: Medication) -> Alert:
    message = (
        f"Unchecked drug: {whose(medication)} {medication.name} is not in the drug "
        "table, so it was not checked against other drugs or conditions. Give its "
        "generic name, or ask a pharmacist."
    )
    return Alert("info", message, [medication])
