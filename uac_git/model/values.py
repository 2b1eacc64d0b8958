"""Which values a field can hold, and their one spelling in the log."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache

from uac_git.model.schema import Field, Value
from uac_git.model.text import one_line, storable

_DATE = re.compile(r"[0-9]{4}(-[0-9]{2}(-[0-9]{2})?)?")
_TIME = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?")
_DECIMAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_INT = re.compile(r"-?[0-9]{1,18}")

_EXPECTED = {
    "text": "text",
    "int": "a whole number of at most 18 digits",
    "decimal": 'a number such as "12.50"',
    "bool": "true or false",
    "date": 'a date such as "2025-03-04", "2025-03" or "2025"',
    "time": 'a time such as "18:30"',
    "list": "a list of text",
}


def fits(value: Value, field: Field) -> bool:
    if value is None or (field.type == "text" and isinstance(value, str)):
        return True
    if isinstance(value, bool):
        return field.type == "bool"
    if isinstance(value, int):
        return field.type in ("int", "decimal") and abs(value) < 10**18
    if isinstance(value, list):
        return field.type == "list"
    match field.type:
        case "choice":
            return value in field.choices
        case "date":
            return is_date(value)
        case "time":
            return bool(_TIME.fullmatch(value))
        case "decimal":
            return bool(_DECIMAL.fullmatch(value))
    return False


@lru_cache(maxsize=8192)
def is_date(text: str) -> bool:
    try:
        date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        return False
    return bool(_DATE.fullmatch(text))


def to_value(given: object, field: Field) -> Value:
    """Raises ValueError, saying what the field takes."""
    value = _spell(given, field)
    if (value is None and given is not None) or not fits(value, field):
        expected = _EXPECTED.get(field.type) or "one of " + ", ".join(field.choices)
        shown = one_line(repr(given), 60)
        raise ValueError(f"{field.name} takes {expected}, not {shown}")
    return value


def _spell(given: object, field: Field) -> Value:
    match given:
        case bool():
            return given
        case int() | float() | Decimal():
            number = Decimal(str(given))
            if not number.is_finite() or abs(number.adjusted()) > 60:
                return None
            whole = field.type == "int" and number == int(number)
            return _spell(str(int(number)) if whole else f"{number:f}", field)
        case datetime() if field.type == "date":
            return given.date().isoformat()
        case date():
            return given.isoformat()
        case time():
            return given.isoformat("seconds" if given.second else "minutes")
        case str() if field.type == "int" and _INT.fullmatch(given):
            return int(given)
        case str() if field.type == "choice":
            same = [c for c in field.choices if c.casefold() == given.casefold()]
            return same[0] if same and given not in same else given
        case str():
            return storable(given)
        case list() | tuple() if all(isinstance(item, str) for item in given):
            return [storable(item) for item in given]
    return None
