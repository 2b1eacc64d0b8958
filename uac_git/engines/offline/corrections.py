"""A day, time or sum that is put right: "sorry, 10am, not 5pm", "oops, it's 2035"."""

from collections.abc import Mapping

from uac_git.engines.language.clock import spell_clock
from uac_git.engines.language.periods import add_days
from uac_git.engines.offline.clauses.clause import Clause
from uac_git.engines.offline.clauses.topics import is_about
from uac_git.engines.offline.ledger import Ledger
from uac_git.engines.offline.lexicon import WORDS

# For each kind of value, the fields that it can correct.
_DAYS = {"passports": "expires", "visas": "end", "deadlines": "due", "events": "date"}
_TIMES = {"events": "start_time"}
_SUMS = {"payments": "amount", "limits": "amount"}
# Without the wrong value, only what was said this lately can be meant.
_LATELY_DAYS = 1


def correct(clause: Clause, ledgers: Mapping[str, Ledger]) -> bool:
    is_marked = any(other.has(WORDS.corrects) for other in clause.story)
    if not (is_marked or clause.has(WORDS.contrasting)):
        return False
    stated = [(_DAYS, *s[:2], s.when.iso) for s in clause.dates("future") if s.when]
    stated += [(_TIMES, *c[:2], str(spell_clock(c.first))) for c in clause.clocks]
    stated += [(_SUMS, *amount[:3]) for amount in clause.amounts]
    wrong = [one[3] for one in stated if clause.follows(WORDS.negations, one[1])]
    is_so = clause.is_firm if clause.has(WORDS.corrects) else clause.is_fact
    right = [one for one in stated if one[3] not in wrong and is_so(one[1])]
    # The message may be correcting itself.
    is_inner = any(c.spans or c.clocks or c.amounts for c in clause.earlier)
    if len(right) != 1 or is_inner or not (clause.own and clause.is_news):
        return False
    [(fields, start, end, value)] = right
    if not (is_marked or clause.has(WORDS.contrasting, end, end + 6)):
        return False
    # "Sorry, I meant Friday" is about something nearer than a record.
    is_exact = not wrong and any(map(str.isdigit, clause.text[start:end]))
    since = str(add_days(clause.said, -_LATELY_DAYS))
    found = [
        (entry, ledgers[name], field)
        for name, field in fields.items()
        for entry in (ledgers[name].find(clause.speaker) if name in ledgers else [])
        if entry.live and is_about(entry, clause.words(0, start))
        if entry.values.get(field) in wrong or (is_exact and entry.said >= since)
    ]
    if len(found) == 1:
        [(entry, ledger, field)] = found
        ledger.set(entry, {field: value}, clause)
    return bool(found)
