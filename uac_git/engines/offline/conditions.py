"""Illnesses and pregnancy: had, diagnosed, ruled out and over."""

import re
from collections.abc import Iterator

from uac_git.engines.language.periods import Period, add_days
from uac_git.engines.offline.clause import Claim, Clause
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import (
    WORDS,
    conditions,
    cues,
    key_of,
    longest_name,
)
from uac_git.engines.offline.stance import patient
from uac_git.engines.offline.substances import after_nouns, drugs_in

_CUES = cues("conditions")
_DIAGNOSED = re.compile(r"\bdiagnosed (?:\w+ )?with (?:an? )?")


def keys(values: Values) -> list[str]:
    key = key_of(str(values.get("name")))
    return [conditions().get(key, key)]


def recognise(clause: Clause, ledger: Ledger) -> None:
    birth = next(clause.find(_CUES["birth"]), None)
    if birth and clause.is_stated(0) and not clause.holds("maybes"):
        mother = patient(clause, clause.index(birth.start()))
        if mother and not mother.negated and not clause.holds("plans"):
            _end(clause, mother.who, "pregnancy", ledger)
    for first, after, name in _named(clause):
        claim = patient(clause, first)
        lead = clause.folded[: clause.tokens[first].start]
        if not claim or claim.hedged or _CUES["unsure"].search(lead[-32:] + name[:8]):
            continue
        [key] = keys({"name": name})
        is_denied = claim.negated and (
            clause.holds("negations", first - 4, first) or "used" in claim.links
        )
        if is_denied or _is_over(clause, first, after):
            _end(clause, claim.who, key, ledger)
        elif _is_had(clause, claim, first, after) and not (
            birth and key == "pregnancy"
        ):
            entries = [e for e in ledger.find(claim.who, key) if not e.period("end")]
            is_again = ledger.find(claim.who, key) and not entries
            if not (is_again and claim.links & {"had", "was", "after", "since"}):
                start = _start(clause, key, bool(is_again))
                values = {} if entries else known(name=name, start=start)
                entry = entries[0] if entries else None
                values = values or known(name=entries[0].values["name"])
                ledger.set(entry, claim.who, values, [clause])


def _named(clause: Clause) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and its name."""
    unlisted = {clause.index(cue.end()) for cue in clause.find(_DIAGNOSED)}
    after = clause.index(clause.quoted_from)
    found = []
    for index in range(after, len(clause.tokens)):
        if index >= after and (
            name := longest_name(clause.tokens, index, conditions())
        ):
            found.append((index, after := name[1]))
    for index in unlisted if not found else ():
        after = after_nouns(clause, index)
        found += [(index, after)] if 0 < after - index <= 3 else []
    for first, after in found:
        text = clause.text[clause.tokens[first].start : clause.tokens[after - 1].end]
        if clause.word(after) not in WORDS["not_illness"]:
            yield first, after, text if text.isupper() else text.lower()
    for cue in clause.find(_CUES["expecting"]):
        yield clause.index(cue.start()), clause.index(cue.end()), "pregnancy"


def _is_had(clause: Clause, claim: Claim, first: int, after: int) -> bool:
    is_former = claim.links & {"was", "were"} and not claim.links & WORDS["findings"]
    if is_former or clause.holds("relations", after, after + 1):
        return False
    is_personal = (
        clause.people or clause.holds("clinicians") or clause.holds("findings")
    )
    if claim.links & WORDS["having"] and (is_personal or clause.holds("having", 0, 1)):
        return True
    if "for" in claim.links and drugs_in(clause):
        return True
    # A note without a subject: "type 2 diabetic here", "gout is back".
    is_note = (first <= 3 or "stage" in claim.links) and not (
        clause.asked or clause.holds("requests", 0, 1)
    )
    is_closed = not clause.word(after).isalpha()
    is_felt = clause.holds("felt", after, after + 3)
    return is_note and (is_closed or is_felt)


def _is_over(clause: Clause, first: int, after: int) -> bool:
    near = clause.tokens[max(0, first - 3) : after + 5]
    text = clause.folded[near[0].start : near[-1].end]
    is_denied = clause.holds("negations", first - 5, after + 5)
    return bool(_CUES["over"].search(text.replace("gone up", ""))) and not is_denied


def _start(clause: Clause, key: str, is_again: bool) -> Period | None:
    weeks = re.search(r"\b([1-4]?[0-9]) ?(?:weeks|wks)\b(?! ago)", clause.folded)
    if key == "pregnancy" and weeks and clause.said:
        return Period.around(add_days(clause.said, -7 * int(weeks[1])), 3, 3)
    today = Period.around(clause.said) if clause.said else None
    if re.search(r"\b(?:since|diagnosed)\b", clause.folded) and clause.dates():
        return clause.dates("past")[0].when
    # Two bouts without a start would be one record.
    return today if is_again else None


def _end(clause: Clause, who: str, key: str, ledger: Ledger) -> None:
    for entry in ledger.find(who, key):
        began = entry.period("start")
        if not clause.said or (began and began.first >= clause.said):
            ledger.retire(entry, clause)
        elif not entry.period("end"):
            ledger.set(entry, who, known(end=str(add_days(clause.said, -1))), [clause])
