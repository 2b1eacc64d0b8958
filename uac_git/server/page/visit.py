"""What every view is given, and how it answers."""

import secrets
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, cast
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup, escape
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from uac_git.engines.choice import chosen_name
from uac_git.memory import Memory
from uac_git.model.evidence import spelled
from uac_git.model.ids import digest
from uac_git.model.results import WriteResult
from uac_git.model.schema import Record
from uac_git.model.text import count, printable, storable
from uac_git.model.times import now
from uac_git.render.snapshot import Snapshot
from uac_git.server.page import wording
from uac_git.server.page.jobs import Jobs

T = TypeVar("T")
PAGE_SIZE = 50
_RESULTS_KEPT = 20


def _as_text(value: object) -> object:
    """Without the invisible characters that could turn the page's own words around."""
    is_plain = isinstance(value, str) and not isinstance(value, Markup)
    return printable(storable(str(value))) if is_plain else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    finalize=_as_text,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "spelled": spelled,
    "counted": count,
    "label": wording.name_of,
    "fields": wording.fields_in_words,
    "unflagged": wording.flags_in_words,
    "subject": wording.subject_in_words,
    # For a field, whose value must come back as it went.
    "exact": lambda text: escape(storable(text)),
    "titled": wording.titled,
    "day": lambda said: said[:10] if said else "undated",
}


@dataclass
class Site:
    """What lasts between requests."""

    memory: Memory
    # For past days, which would otherwise push out the present one's replay.
    past: Memory
    jobs: Jobs
    uploads: Path
    # What each write did, for the page that follows it.
    results: dict[str, WriteResult] = field(default_factory=dict)
    worked_out: dict[str, tuple[str, object]] = field(default_factory=dict)


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    number: int
    total: int

    @property
    def has_more(self) -> bool:
        return self.number * PAGE_SIZE < self.total


@dataclass
class Visit:
    site: Site
    request: Request
    form: FormData

    @property
    def memory(self) -> Memory:
        return self.site.memory

    @cached_property
    def head(self) -> Snapshot:
        return self.memory._workspace.head()

    @cached_property
    def today(self) -> date:
        return now(self.head.settings).date()

    @cached_property
    def version(self) -> str:
        return f"{self.memory._workspace.repo.head()} {self.today}"

    @cached_property
    def engine(self) -> str:
        return chosen_name(self.memory._workspace.repo.setting)

    def part(self, name: str) -> str:
        return str(self.request.path_params[name])

    def asked(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def typed(self, name: str) -> str:
        value = self.form.get(name, "")
        return value.replace("\r\n", "\n") if isinstance(value, str) else ""

    @property
    def page_number(self) -> int:
        asked = self.asked("page")
        return max(1, int(asked)) if asked.isdecimal() and len(asked) < 9 else 1

    def paged(self, items: Sequence[T]) -> Paged[T]:
        number = min(self.page_number, 1 + max(0, len(items) - 1) // PAGE_SIZE)
        start = (number - 1) * PAGE_SIZE
        return Paged(items[start : start + PAGE_SIZE], number, len(items))

    def link(self, **changes: object) -> str:
        """This address, with these parameters changed."""
        query = {**self.request.query_params, "done": None, "edit": None, **changes}
        kept = urlencode({name: value for name, value in query.items() if value})
        return self.request.url.path + f"?{kept}" * bool(kept)

    @property
    def here(self) -> str:
        """Where a form on this page leads back to."""
        return self.link() if self.request.method == "GET" else self._back("/")

    def stamp(self, record: Record) -> str:
        """A button sends it back, so that it acts only on what its owner saw."""
        return digest(record.who, record.values)

    def slowly(self, key: Hashable, step: str, work: Callable[[], T]) -> T:
        """Once for each commit and day. Raises Working."""
        return self.site.jobs.result((self.version, key), step, work)

    def remembered(self, name: str, work: Callable[[], T]) -> T:
        """Once for each commit and day, for work that is quick enough to wait for."""
        version, value = self.site.worked_out.get(name, ("", None))
        if version != self.version:
            self.site.worked_out[name] = self.version, (value := work())
        return cast(T, value)

    def show(self, template: str, status: int = 200, **given: Any) -> Response:
        done = self.site.results.get(self.asked("done"))
        page = _TEMPLATES.get_template(f"{template}.html")
        return HTMLResponse(page.render(visit=self, done=done, **given), status)

    def done(self, result: WriteResult, to: str | None = None) -> Response:
        """Leads back to the form's page, which says what the write did."""
        results, name = self.site.results, secrets.token_hex(6)
        results[name] = result
        for old in list(results)[:-_RESULTS_KEPT]:
            results.pop(old, None)
        to = to or self._back("/")
        return RedirectResponse(f"{to}{'&' if '?' in to else '?'}done={name}", 303)

    def _back(self, otherwise: str) -> str:
        back = self.typed("back")
        is_ours = (
            back[:1] == "/" and back[1:2] not in ("/", "\\") and back.isprintable()
        )
        return back if is_ours else otherwise


View = Callable[[Visit], Response]
VIEWS: list[tuple[str, str, View]] = []


def view(method: str, path: str) -> Callable[[View], View]:
    def add(function: View) -> View:
        VIEWS.append((method, path, function))
        return function

    return add
