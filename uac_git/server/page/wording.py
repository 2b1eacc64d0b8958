"""The terminal's terse spellings, put into the page's words."""

import re

from uac_git.model.schema import Record
from uac_git.model.values import is_date
from uac_git.reports.changes import label

_VERBS = {
    "ack": "Snoozed",
    "confirm": "Confirmed",
    "delete": "Deleted",
    "edit": "Corrected",
    "erase": "Erased",
    "forget": "Forgot",
    "ingest": "Stored",
    "init": "Began with",
    "put": "Added",
    "review": "Answered",
    "structure": "Checked",
    "undo": "Undid",
}
# What a flag is on the page: a field of the preview, else a command that has it.
_FLAGS = {
    "--collection": "“A table's collection”",
    "--date-order": "“03/04 means”",
    "--encoding": "“Encoding”",
    "--map": "“Choose its columns”",
    "--me": "“Which speaker are you?”",
    "--date": "`uac-git ingest --date`",
    "--endpoint": "`uac-git engine NAME --endpoint`",
    "--model": "`uac-git engine NAME --model`",
}
# "pass --date-order dmy or mdy", "--map date=COLUMN --map payee=COLUMN", or `a command`
_FLAG = re.compile(
    r"`[^`]*`|(pass (?:another )?)?(--[a-z-]+)"
    r"(?: dmy or mdy| NAME|(?:(?: --map)? \w+=COLUMN)+)?"
)


def titled(name: str) -> str:
    return name.replace("_", " ").capitalize()


def name_of(record: Record) -> str:
    """A passport may have nothing to go by but a date."""
    text = label(record)
    return (
        f"{titled(record.collection).removesuffix('s')}, {text}"
        if is_date(text)
        else text
    )


def fields_in_words(summary: str) -> str:
    return re.sub(r"(^|, )(\w+)=", r"\1\2: ", summary).replace(" -> ", " → ")


def flags_in_words(message: object) -> str:
    """A whole command, in backticks, stays as it is."""

    def reworded(found: re.Match[str]) -> str:
        verb, flag = found.groups("")
        return (
            verb.replace("pass", "use") + _FLAGS[flag] if flag in _FLAGS else found[0]
        )

    return _FLAG.sub(reworded, str(message))


def subject_in_words(subject: str) -> str:
    verb, _, rest = subject.partition(": ")
    return (
        f"{_VERBS[verb]} {rest}"
        if verb in _VERBS
        else subject[:1].upper() + subject[1:]
    )
