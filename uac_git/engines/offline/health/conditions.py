"""Illnesses and pregnancy: had, diagnosed, ruled out and over."""

import re
from collections.abc import Iterator

from uac_git.engines.language.periods import Period, add_days
from uac_git.engines.offline.health.substances import after_nouns, drugs_in
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import (
    HEALTH,
    WORDS,
    conditions,
    key_of,
    longest_name,
)
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.stance import Claim, denies, patient

_DIAGNOSED = frozenset({"diagnosed~with", "diagnosed~with_a", "diagnosed~with_an"})


def keys(values: Values) -> list[str]:
    key = key_of(str(values.get("name")))
    return [conditions().get(key, key)]


def recognise(clause: Clause, ledger: Ledger) -> None:
    birth = clause.reports(HEALTH["birth"])
    if birth and (mother := _mother(clause, birth)):
        _end(clause, mother, "pregnancy", ledger)
    for first, after, name in _named(clause):
        claim, (start, end) = patient(clause, first), clause.span(first, after)
        roughly = clause.has(HEALTH["roughly"], start - 32, end)
        since = roughly.end() if roughly else start - 32
        if not claim or claim.hedged or clause.has(HEALTH["unsure"], since, end):
            continue
        [key] = keys({"name": name})
        is_denied = denies(clause, first) and clause.is_closed(end)
        is_over = clause.befalls(HEALTH["over"], (start, end), HEALTH["test_words"])
        is_absent = claim.negated and clause.holds(WORDS["negations"], first - 4, first)
        is_absent |= bool(birth) and key == "pregnancy"
        if is_denied or is_over:
            # Its pills can end, or its morning sickness, while it goes on.
            is_treatment = clause.word(after) in HEALTH["not_drugs"]
            if not (is_treatment or clause.has(HEALTH["expecting"])):
                _end(clause, claim.who, key, ledger)
        elif not is_absent and _is_had(clause, claim, first, after):
            _record(clause, claim, name, ledger)


def _mother(clause: Clause, birth: re.Match[str]) -> str | None:
    """Nobody, for a birth that is long past or to come, or for "the baby shower"."""
    is_other = WORDS["accessories"].intersection(clause.object_of(birth))
    if is_other or clause.has(WORDS["plans"] | HEALTH["earlier_birth"]):
        return None
    claim = patient(clause, clause.index(birth.start()))
    return claim.who if claim and claim.affirmed else None


def _record(clause: Clause, claim: Claim, name: str, ledger: Ledger) -> None:
    [key] = keys({"name": name})
    bouts = ledger.find(claim.who, key)
    if entry := next((bout for bout in bouts if not bout.period("end")), None):
        ledger.update(entry, known(name=entry.values["name"]), [clause])
    elif not (bouts and claim.links & {"had", "was", "after", "since"}):
        values = known(name=name, start=_start(clause, key, is_again=bool(bouts)))
        ledger.set(None, claim.who, values, [clause])


def _named(clause: Clause) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and its name."""
    unlisted = {clause.index(cue.end()) for cue in clause.find(_DIAGNOSED)}
    after = clause.index(clause.quoted_from)
    found = []
    for index in range(after, len(clause.tokens)):
        name = longest_name(clause.tokens, index, conditions())
        if name and index >= after:
            found.append((index, after := name[1]))
    for index in unlisted if not found else ():
        after = after_nouns(clause, index)
        found += [(index, after)] if 0 < after - index <= 3 else []
    for first, after in found:
        text = clause.spelling(first, after)
        if clause.word(after) not in HEALTH["not_illness"]:
            yield first, after, text if text.isupper() else text.lower()
    for cue in clause.find(HEALTH["expecting"]):
        yield clause.index(cue.start()), clause.index(cue.end()), "pregnancy"


def _is_had(clause: Clause, claim: Claim, first: int, after: int) -> bool:
    is_former = claim.links & {"was", "were"} and not claim.links & HEALTH["findings"]
    if is_former or clause.holds(WORDS["relations"], after, after + 1):
        return False
    is_medical = clause.holds(WORDS["clinicians"] | HEALTH["findings"])
    is_personal = clause.people or is_medical or clause.word(0) in HEALTH["having"]
    if claim.links & HEALTH["having"] and is_personal:
        return True
    if "for" in claim.links and drugs_in(clause):
        return True
    # A note without a subject: "type 2 diabetic here", "gout is back".
    is_request = clause.asked or clause.word(0) in WORDS["requests"]
    is_note = (first <= 3 or "stage" in claim.links) and not is_request
    is_closed = not clause.word(after).isalpha()
    is_felt = clause.holds(HEALTH["felt"], after, after + 3)
    return is_note and (is_closed or is_felt)


def _start(clause: Clause, key: str, is_again: bool) -> Period | None:
    weeks = re.search(r"\b([1-4]?[0-9]) ?(?:weeks|wks)\b(?! ago)", clause.folded)
    if key == "pregnancy" and weeks and clause.said:
        return Period.around(add_days(clause.said, -7 * int(weeks[1])), 3, 3)
    if re.search(r"\b(?:since|diagnosed)\b", clause.folded) and clause.dates():
        return clause.when("past")
    # Two bouts without a start would be one record.
    return clause.today if is_again else None


def _end(clause: Clause, who: str, key: str, ledger: Ledger) -> None:
    for entry in ledger.find(who, key):
        began = entry.period("start")
        if entry.is_newer_than(clause.when("past")):
            continue
        if not clause.said or (began and began.first >= clause.said):
            ledger.retire(entry, clause)
        elif not entry.period("end"):
            ledger.set(entry, who, known(end=str(add_days(clause.said, -1))), [clause])
