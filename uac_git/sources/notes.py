"""Notes and journals: the owner's own paragraphs, dated by the headings above them."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from uac_git.model.dates import DATE, YEAR, YEARLESS, proven_order, read_moment
from uac_git.model.settings import DateOrder
from uac_git.sources.cleaning import cleaned_text
from uac_git.sources.conversation import BAD_DATE, Conversation, Source, Turn
from uac_git.sources.unseen import as_seen

FORMAT = "notes"

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w-]+:.*\n|[ \t-].*\n)+?)---[ \t]*\n")
_CREATED = re.compile(r"^(?:date|created):[ \t\"']*([^\n\"']+)", re.M | re.I)
_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.](\d\d)[-_.](\d\d)(?!\d)")
_HEADING = re.compile(r"(#{1,6}) ")
_TITLE = re.compile(r"# .*")
_DATED_HEADING = re.compile(rf"(?<![\w.])({DATE})(?!\w)", re.IGNORECASE)
# A date alone on its line, or one that opens an entry: "2025-03-04: Moved house."
_DATED_LINE = re.compile(
    rf"[\s*_=\[(-]*(?:date:[\s*]*)?({DATE})"
    r"(?:[\s*_=\]):.-]*$|[*_)]*(?:\]:?|:\**|\s[-–—]|\t)\s*)",
    re.IGNORECASE,
)
_YEAR = re.compile(rf"[#*\s]*{YEAR}[#*\s]*", re.IGNORECASE)
_YEARLESS = re.compile(rf"[#*\s]*({YEARLESS})[#*:\s]*", re.IGNORECASE)
_DAILY_NOTE = re.compile(rf"(?:{DATE})(?:[ ,_-]+[a-z]{{3,6}}day)?", re.IGNORECASE)
_JOURNAL = re.compile(r"(?:(?<![a-z] )|\bmy )(?:journal|diary)(?! of)", re.IGNORECASE)
_CHANGELOG = re.compile(r"\b(?:change|history|release|news)", re.IGNORECASE)
_RULE = re.compile(r"\s*[-=*_]{3,}\s*")


def is_journal(text: str, name: str) -> bool:
    """Not an article or a changelog, although those have dates too."""
    path = PurePath(name)
    if _DAILY_NOTE.fullmatch(path.stem.replace("_", "-")):
        return True
    if _IN_NAME.search(path.name) and _JOURNAL.search(name):
        return True
    (_, above), *entries = _sections(without_front_matter(text).split("\n"), None)
    title = [row for row in above if row.strip()]
    days = {day for day, _ in entries if day}
    about = " ".join([path.name, *title[:1]])
    if days and _JOURNAL.search(about):
        return True
    return len(days) > 1 and len(title) < 2 and not _CHANGELOG.search(about)


def opens_with_a_date(lines: list[str]) -> bool:
    """Perhaps under a title."""
    early = [line for line in lines[:20] if line.strip()][:2]
    return any(_DATED_LINE.fullmatch(line.lstrip("# ")) for line in early)


def without_front_matter(text: str) -> str:
    return _FRONT_MATTER.sub("", text)


def read_notes(text: str, name: str, order: DateOrder | None) -> Source:
    source = Source(name, FORMAT, [Conversation([])])
    default = _date_of_file(text, name)
    # A private key spans paragraphs, so secrets go before the text is split.
    lines = cleaned_text(without_front_matter(text), source.redacted).split("\n")
    sections = list(_sections(lines, default))
    # A journal's title says nothing, and would be reported as an undated message.
    if sections[1:] and _TITLE.fullmatch("\n".join(sections[0][1]).strip()):
        del sections[0]
    order = proven_order(day for day, _ in sections) or order
    for day, rows in sections:
        when = read_moment(day, order) if day else None
        for paragraph in _paragraphs(rows):
            if day and not when:
                source.skipped[BAD_DATE] += 1
                source.bad_dates.append(day)
            else:
                source.conversations[0].turns.append(
                    Turn("user", paragraph, None, when)
                )
    return source


def _date_of_file(text: str, name: str) -> str | None:
    about = _FRONT_MATTER.match(text)
    created = about and _CREATED.search(about[1])
    if created and read_moment(created[1], "dmy"):
        return created[1]
    found = _IN_NAME.search(PurePath(name).name)
    day = "-".join(found.groups()) if found else ""
    return day if read_moment(day) else None


def _sections(
    lines: list[str], default: str | None
) -> Iterator[tuple[str | None, list[str]]]:
    """Each run of lines, with its date as written."""
    day, year, in_code = default, None, False
    # The level of the heading that gave the date, or 0 for a plain line.
    depth = 0
    rows: list[str] = []
    for line in lines:
        in_code ^= line.lstrip().startswith("```")
        seen = as_seen(line)
        level = len(found[1]) if (found := _HEADING.match(seen)) else 0
        if in_code:
            rows.append(line)
            continue
        new, rest = _date_in(line, level, is_under_date=bool(depth))
        if not new and seen != line:
            new, after = _date_in(seen, level, is_under_date=bool(depth))
            rest = after if new else line
        if title := _YEAR.fullmatch(seen):
            year, new, rest = title[1], "", ""
        elif not new and (part := _YEARLESS.fullmatch(seen)):
            # Without a year it is no date, but it does end the entry above.
            new, rest = (f"{part[1]} {year}", "") if year else ("", line)
        elif not new and 0 < level <= depth:
            new = ""
        if new is not None:
            yield day, rows
            day, depth, rows = new or default, level if new else 0, []
        rows.append(rest)
    yield day, rows


def _date_in(line: str, level: int, is_under_date: bool) -> tuple[str | None, str]:
    """The date that a line gives to what follows, and what else the line says."""
    found = _DATED_HEADING.search(line[:200]) if level else _DATED_LINE.match(line)
    # "1.2.3" is a version or a section number.
    if not found or not re.search(r"\d{4}|[a-z]|\d\d?[-./]\d\d?[-./]\d\d\b", found[1]):
        return None, line
    if not level:
        rest = line[found.end() :]
        # Under a dated heading, "2025-09-01: dentist" is a plan and not an entry.
        return (None, line) if rest and is_under_date else (found[1], rest)
    title = (line[: found.start()] + line[found.end() :]).strip(" #*[]():,|–—-")
    # "Trip on 2025-09-01" is about that day, and was not written on it.
    if re.search(r"\b(?:on|by|for|due|until|from)\s*$", line[: found.start()], re.I):
        return None, line
    return found[1], f"{'#' * level} {title}" if title else ""


def _paragraphs(rows: list[str]) -> Iterator[str]:
    """A heading, or a line that ends in a colon, stays with what it introduces."""
    held: list[str] = []
    last, in_code = "", False
    for row in [*rows, None]:
        if row is not None and (in_code or (row.strip() and not _RULE.fullmatch(row))):
            in_code ^= row.lstrip().startswith("```")
            held.append(last := row.rstrip())
        elif row is not None and (_HEADING.match(last) or last.endswith(":")):
            held.append("")
        elif text := "\n".join(held).strip():
            yield text
            held, last = [], ""
