"""WhatsApp text exports, from Android and iOS in any locale."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

from uac_git.model import dates
from uac_git.model.settings import DateOrder
from uac_git.model.text import count, one_line
from uac_git.sources.conversation import BAD_DATE, Conversation, Source, Turn, Voice
from uac_git.sources.phrases import any_of
from uac_git.sources.unseen import DIRECTION_MARKS, UNSEEN, as_seen

FORMAT = "whatsapp"

# Words for the part of the day. An hour "at night" may be either side of midnight.
_MORNING = (
    r"a\.?\s?m\.?|ص|上午|午前|오전|凌晨|清晨|早上|vorm\.|morgens|vormittags|π\.μ\.|öö|дп"
    r"|fm|dop\.|de\.|ap\.|sa|in the morning|de la (?:mañana|madrugada)"
    r"|da (?:manhã|madrugada)|午夜|vm\.|p\.d\.|r\.n\.|pg|to|ق\.ظ\.|सुबह|ກ່ອນທ່ຽງ"
    r"|priekšp\.|priešpiet|претпл\."
)
_AFTERNOON = (
    r"p\.?\s?m\.?|م|下午|午後|오후|傍晚|nachm\.|nachmittags|abends|μ\.μ\.|ös|пп|em"
    r"|odp\.|du\.|ip\.|ch|in the (?:afternoon|evening)|de la tarde|da tarde"
    r"|nm\.|m\.d\.|i\.n\.|ptg|tk|ب\.ظ\.|शाम|ຫຼັງທ່ຽງ|pēcp\.|popiet|попл\.|pop\."
)
_NOON = "中午|mittags|noon|del mediodía|दोपहर"
_NIGHT = "晚上|nachts|at night|de la noche|da noite|रात"
_PERIOD = f"{_MORNING}|{_AFTERNOON}|{_NOON}|{_NIGHT}"


def _header(period: str, dash: str) -> re.Pattern[str]:
    return re.compile(
        r"(?P<bracket>\[)?"
        r"(?P<day>(?P<a>\d{1,4})[./-] ?(?P<b>\d\d?)[./-] ?(?P<c>\d{1,4}))"
        rf"\.?[,،]?\s(?:klo |kl\. |à |um )?(?:(?P<before>{period})\s?)?"
        r"(?P<hour>\d\d?)(?:[:.]|\sh\s)(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
        rf"(?:\s?(?P<after>{period}))?(?(bracket)\]|(?:{dash}))\s",
        re.IGNORECASE,
    )


_HEADER = _header(_PERIOD, r"\s[-–]|:")
# With words beside the time that are in none of the lists above.
_ANY_HEADER = _header(r"[^\d\s\[\]:–-][^\d\[\]:–-]{0,19}?", r"\s[-–]")
# As WhatsApp Web copies messages: "[5:40 PM, 3/14/2025] Ana: …".
_TIME_FIRST = re.compile(r"\A\[(\d\d?:\d\d[^,\]]{0,20}), (\d[\d./-]{5,9})\]")
# A notice such as `Ana changed the group name to "Flat: keys"` has no sender.
_SENDER = re.compile(rf"([^:\n]{{1,80}}?)\s?:(?:{UNSEEN.pattern})*(?:\s|\Z)")
_OPEN_QUOTE = re.compile(r'[^"“”„«»]*["“„«][^"“”„«»]*\Z|.*["“„«].*["”“»].*["“„«]')
_ATTACHED = re.compile(
    r"\u200e?<[^<>\n:]{1,30}: [^<>\n]{1,200}\.\w{2,5}>"
    r"|\A\u200e?[^\n]{1,200}\.\w{2,5} \((?:" + any_of("attached") + r")\)$"
    r"|\A\u200e?[A-Z]{3}-\d{8}-WA\d+\.\w+ \([^()\n]+\)$"
    rf"|\u200e?<(?:{any_of('edited')})\.?>\Z|\u200e<[^<>\n]+>\Z"
    rf"|\A<(?:{any_of('omitted')})>|\u200e(?:{any_of('omitted')})\Z",
    re.MULTILINE | re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    rf"(?:{any_of('omitted')}|{any_of('notices')})\.?|<[^<>\n]{{1,40}}>"
    r"|[^\n]{0,60}end-to-end encrypted\. (?:No one|Only people)[^\n]*",
    re.IGNORECASE,
)
_OWN_WORDS = re.compile(r"\b(?:I|[Mm]y|[Ii]ch|[Mm]eine?|[Jj]e|[Yy]o|[Ss]oy|[Ee]u)\b")
_ABOUT_THE_CHAT = re.compile(
    r"^You\b|whatsapp|gr[ou]+p|chat|m[ae]n?s+a[gj]|nachricht|admin|\bcall|anruf|appel"
    r"|llamada|chiamata",
    re.IGNORECASE,
)
# "Tarjeta de contacto omitida"
_PLACEHOLDER_WORDS = 4
_NOT_SAID = "as notices, media or deleted"
# Transcripts and programs' logs have these where an export has people.
_NOT_SENDERS = {"user", "human", "me", "assistant", "info", "debug", "warning", "error"}


@dataclass(frozen=True)
class _Entry:
    # Matched with the line's marks taken out.
    header: re.Match[str]
    # What follows the header, with its marks.
    rows: list[str]
    starts_with_mark: bool

    @cached_property
    def body(self) -> str:
        """Empty if it has no sender."""
        whole = "\n".join(map(str.rstrip, self.rows)).rstrip()
        sender = _SENDER.match(whole)
        if not sender or _OPEN_QUOTE.match(sender[1]):
            return ""
        return whole[sender.end() :]

    @cached_property
    def sender(self) -> str:
        found = _SENDER.match(self.rows[0])
        return " ".join(UNSEEN.sub("", found[1]).lstrip("~").split()) if found else ""


def is_whatsapp(lines: list[str]) -> bool:
    """Not a typed transcript, whose stamps look much the same."""
    early = [line for line in lines[:40] if line.strip()]
    if not _entries(early[:3]):
        return False
    entries = _entries(early)
    names = {entry.sender.casefold() for entry in entries} - {""}
    # Exports put seconds inside brackets, always.
    first = entries[0].header
    typed = first["bracket"] and not first["second"] and len(first["a"]) > 2
    # A journal may stamp its entries in the same way, but names nobody.
    return bool(names) and not typed and names.isdisjoint(_NOT_SENDERS)


def read_whatsapp(lines: list[str], name: str, order: DateOrder | None) -> Source:
    entries = _entries(lines)
    headers = [entry.header for entry in entries]
    order = _order(headers, order)
    # On a 24-hour clock, a word beside the time is "o'clock" or the like.
    is_24_hour = any(int(header["hour"]) > 12 for header in headers)
    unknown: Counter[str] = Counter()
    skipped: Counter[str] = Counter()
    names = {entry.sender for entry in entries}
    writers = {entry.sender for entry in entries if entry.body[:1].strip("\u200e")}
    turns, bad_dates = [], []
    for entry in entries:
        if _is_ios_notice(entry, names, writers) or not (text := _text(entry.body)):
            skipped[_NOT_SAID] += 1
        elif not (when := _when(entry.header, order)):
            skipped[BAD_DATE] += 1
            bad_dates.append(entry.header[0])
        else:
            said: dates.Moment = when
            if (word := _period(entry.header)) and not (
                is_24_hour or _says(_PERIOD, word)
            ):
                said = when.date()
                unknown[word] += 1
            voice: Voice = "assistant" if entry.sender == "Meta AI" else "person"
            turns.append(Turn(voice, text, entry.sender, said))
    note = (
        f"{one_line(', '.join(unknown), 60)} is no known part of the day, so the day "
        f"of {count(unknown.total(), 'message')} is kept and the time is not"
    )
    notes = (note,) if unknown else ()
    talk = [Conversation(turns)]
    return Source(name, FORMAT, talk, skipped, notes, bad_dates=bad_dates)


def _entries(lines: list[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    for line in lines:
        bare = _TIME_FIRST.sub(r"[\2, \1]", UNSEEN.sub("", line))
        header = _HEADER.match(bare)
        if not header and (loose := _ANY_HEADER.match(bare)):
            # Not "14/03/2025 10:00 dentist - bring the card" inside a message.
            first = entries[0].header if entries else loose
            is_usual = _period(first) and not _HEADER.match(first.string)
            is_said = _period(first) and _SENDER.match(bare, loose.end())
            header = loose if is_usual or is_said else None
        if header:
            end = header.end()
            for mark in UNSEEN.finditer(line):
                end += mark.start() < end
            entries.append(_Entry(header, [line[end:]], line.startswith("\u200e")))
        elif entries:
            entries[-1].rows.append(line)
    return entries


def _is_ios_notice(entry: _Entry, names: set[str], writers: set[str]) -> bool:
    """iOS gives its notices a sender, and starts them with a direction mark.

    So do some keyboards, and a lost message is worse than a notice that is kept.
    """
    if not (entry.header["bracket"] and entry.body.startswith("\u200e")):
        return False
    text = DIRECTION_MARKS.sub("", entry.body).strip("~ \u202f")
    if _OWN_WORDS.search(text):
        return False
    words = len(text.split())
    # A sender who never writes without the mark is most likely the group itself.
    is_groups = entry.sender not in writers and (
        words < _PLACEHOLDER_WORDS or any(name and name in text for name in names)
    )
    return (
        is_groups
        or (entry.starts_with_mark and words <= _PLACEHOLDER_WORDS)
        or "\u200e" in entry.body.strip("\u200e")
        or bool(re.search(rf"(?<!\w){re.escape(entry.sender)}(?!\w)", as_seen(text)))
        or bool(_ABOUT_THE_CHAT.search(text))
    )


def _text(body: str) -> str:
    text = DIRECTION_MARKS.sub("", _ATTACHED.sub("", body)).strip()
    return "" if _PLACEHOLDER.fullmatch(text) else text


def _when(header: re.Match[str], order: DateOrder) -> datetime | None:
    hour = int(header["hour"])
    if _says(_PERIOD, period := _period(header)):
        hour = hour % 12 + 12 * _is_after_noon(period, hour % 12)
    day = "{}/{}/{:0>2}".format(*header.group("a", "b", "c"))
    text = f"{day} {hour}:{header['minute']}:{header['second'] or '00'}"
    when = dates.read_date(text, order) if dates.looks_like_a_date(text) else None
    return when if isinstance(when, datetime) and 1000 <= when.year <= 9000 else None


def _period(header: re.Match[str]) -> str:
    return " ".join((header["after"] or header["before"] or "").split())


def _says(words: str, period: str) -> bool:
    return bool(re.fullmatch(words, period, re.IGNORECASE))


def _is_after_noon(period: str, hour: int) -> bool:
    return _says(_AFTERNOON, period) or _says(_NOON if hour < 6 else _NIGHT, period)


def _order(headers: list[re.Match[str]], given: DateOrder | None) -> DateOrder:
    """The phone's order, which need not be the one that the owner writes in."""
    days = list({header["day"]: header for header in headers}.values())
    spelled = (f"{day['a']}/{day['b']}/{day['c']}" for day in days)
    if order := dates.proven_order(spelled) or given:
        return order
    dmy, mdy = ([_when(day, order) for day in days] for order in ("dmy", "mdy"))
    if dmy == mdy:
        return "dmy"
    if _rises(dmy) != _rises(mdy):
        return "dmy" if _rises(dmy) else "mdy"
    example = next(day for day, a, b in zip(days, dmy, mdy, strict=True) if a != b)
    raise dates.AmbiguousDate(
        f"'{one_line(example['day'])}' can be day first or month first; "
        "pass --date-order dmy or mdy"
    )


def _rises(times: list[datetime | None]) -> bool:
    # Phones' clocks differ a little, so a message may precede the one above it.
    return all(b > a - timedelta(1) for a, b in pairwise(filter(None, times)))
