"""What a worker does. Each job returns plain JSON data."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import uac

from .loader import Loader
from .policy import QUERY, RESULT, compile_source

_MAX_ALERTS = 10_000
# What a query can use without importing it.
_PRELUDE = {
    "collections": ("Counter", "defaultdict"),
    "datetime": ("date", "datetime", "time", "timedelta"),
    "decimal": ("Decimal",),
    "statistics": ("mean", "median"),
    "uac": ("RoughDate", "earliest", "latest", "days_between", "add_months"),
}


@dataclasses.dataclass(frozen=True)
class Fact:
    id: str
    text: str
    quote: str
    said: date | None
    speaker: str
    subject: str


def load(loader: Loader, path: str) -> None:
    module = loader.load(path)
    if path.startswith("constraints/") and not callable(vars(module).get("check")):
        raise TypeError("a rule needs `def check(today: date) -> list[Alert]`")


def check(loader: Loader, path: str, today: date) -> object:
    load(loader, path)
    alerts = loader.load(path).check(today)
    if not isinstance(alerts, list) or not all(
        isinstance(a, uac.Alert) for a in alerts
    ):
        raise TypeError("check() must return a list of Alert")
    if len(alerts) > _MAX_ALERTS:
        raise ValueError(f"a rule may raise at most {_MAX_ALERTS:,} alerts")
    rows = [
        {
            "severity": alert.severity,
            "message": alert.message,
            "records": [record.id for record in alert.records],
            "facts": [fact for record in alert.records for fact in record.facts],
            "key": alert.key,
        }
        for alert in alerts
    ]
    return _tagged(rows)


def query(
    loader: Loader,
    code: str,
    today: date,
    collections: Mapping[str, str | None],
    facts: Iterable[Mapping[str, Any]],
) -> dict[str, object]:
    names = vars(loader.blank("query"))
    for module, items in _PRELUDE.items():
        names.update({item: loader.exports[module][item] for item in items})
    for collection, path in collections.items():
        names[collection] = getattr(loader.load(path), collection) if path else []
    names.update(today=today, facts=[Fact(**fact) for fact in facts])
    exec(compile_source(code, QUERY), names)
    return {"value": _tagged(names.get(RESULT)), "printed": loader.printer.getvalue()}


def _tagged(value: Any) -> object:
    """JSON in which every object is {tag: content}, so that types survive the pipe."""
    match value:
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case uac.RoughDate():
            return value.isoformat()
        case Decimal():
            return {"decimal": str(value)}
        case datetime() | date() | time():
            return {type(value).__name__: value.isoformat()}
        case timedelta():
            return {"timedelta": value.total_seconds()}
        case tuple():
            return {"tuple": [_tagged(item) for item in value]}
        case Mapping():
            return {"dict": [[_tagged(k), _tagged(v)] for k, v in value.items()]}
        case set() | frozenset():
            return [_tagged(item) for item in _sorted(value)]
        case type():
            pass
        case _ if dataclasses.is_dataclass(value):
            return _tagged(
                {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
            )
        case Iterable():
            return [_tagged(item) for item in value]
    raise TypeError(f"a query must end with data, not a {type(value).__name__}")


def _sorted(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)
