"""Add: a statement, or files with a preview first. And the export."""

import re
import secrets
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from starlette.datastructures import UploadFile
from starlette.responses import RedirectResponse, Response

from uac_git.drafting.table import Table
from uac_git.model.dates import AmbiguousDate
from uac_git.model.errors import InputError
from uac_git.model.ids import UnknownId
from uac_git.model.results import WriteResult
from uac_git.operations.export import zipped
from uac_git.operations.ingest import ingest
from uac_git.pipeline.fitting import SPENDING, fields_to_map
from uac_git.reports.tables import STATEMENT_HINT
from uac_git.server.page.visit import Visit, view
from uac_git.sources.messages import UnknownOwner
from uac_git.sources.tables.banks.flow import UnclearSign

_CHOICES = ("me", "date_order", "collection", "encoding")


@dataclass
class _Preview:
    plan: WriteResult | None = None
    error: InputError | None = None
    # Those of its tables, to choose from.
    columns: list[str] = field(default_factory=list)

    def see(self, tables: list[Table]) -> None:
        names = (c.title or c.name for table in tables for c in table.columns)
        self.columns = list(dict.fromkeys(names))


@view("GET", "/add")
def add(visit: Visit) -> Response:
    return visit.show("add", errors={})


@view("POST", "/remember")
def remember(visit: Visit) -> Response:
    try:
        return visit.done(visit.memory.remember(visit.typed("text")))
    except InputError as error:
        return visit.show("add", 400, errors={"text": str(error)})


@view("POST", "/add")
def upload(visit: Visit) -> Response:
    given = visit.form.getlist("files")
    if not (files := [f for f in given if isinstance(f, UploadFile) and f.filename]):
        return visit.show("add", 400, errors={"files": "Choose a file first."})
    folder = visit.site.uploads / secrets.token_hex(8)
    for number, file in enumerate(files):
        # Its name says what it is, and names a table. Two may have the same.
        name = re.sub(r"^\.+|[\0\\]", "", PurePath(file.filename or "").name[-60:])
        (folder / str(number)).mkdir(parents=True)
        with (folder / str(number) / (name or "file")).open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
    return RedirectResponse(f"/add/{folder.name}", 303)


def _folder(visit: Visit) -> Path:
    if not re.fullmatch("[0-9a-f]{16}", name := visit.part("upload")):
        raise UnknownId("there is no such upload")
    return visit.site.uploads / name


def _choices(visit: Visit) -> dict[str, Any]:
    choices = {name: visit.asked(name) for name in _CHOICES if visit.asked(name)}
    if choices.get("date_order", "dmy") not in ("dmy", "mdy"):
        raise InputError("the date order is dmy or mdy")
    return choices


def _fields(visit: Visit) -> list[str]:
    """Those that a column can be chosen for."""
    kind = visit.head.pack.types.get(visit.asked("collection").lower())
    return fields_to_map(kind) if kind else []


def _mapping(visit: Visit) -> dict[str, str]:
    names = _fields(visit)
    names += [SPENDING] * ("debit" in names)
    return {name: asked for name in names if (asked := visit.asked(f"map.{name}"))}


@view("GET", "/add/{upload}")
def preview(visit: Visit) -> Response:
    folder, choices = _folder(visit), _choices(visit)
    if not (files := sorted(folder.glob("*/*"))):
        raise UnknownId("these files were stored already, or the page was restarted")
    workspace, mapping = visit.memory._workspace, _mapping(visit)

    def read() -> _Preview:
        seen = _Preview()
        given = {"me": None, "date": None, "mapping": mapping, **choices}
        try:
            engine = workspace.engine(None)
            seen.plan = ingest(
                workspace,
                files,
                engine=engine,
                dry_run=True,
                show_tables=seen.see,
                **given,
            )
        except InputError as refusal:
            seen.error = refusal
        return seen

    key = "preview", folder, str(choices), str(mapping)
    seen = visit.slowly(key, "Reading the files", read)
    notes, error = seen.plan.notes if seen.plan else [], seen.error
    return visit.show(
        "preview",
        names=[file.name for file in files],
        plan=seen.plan,
        notes=[note for note in notes if STATEMENT_HINT not in note],
        is_statement=any(STATEMENT_HINT in note for note in notes),
        error=error and re.sub(rf"{re.escape(str(folder))}/\d+/", "", str(error)),
        speakers=error.speakers if isinstance(error, UnknownOwner) else (),
        asks_order=isinstance(error, AmbiguousDate),
        asks_sign=error.question if isinstance(error, UnclearSign) else None,
        collections=visit.head.pack.types,
        fields=_fields(visit) if seen.columns else [],
        columns=seen.columns,
    )


@view("POST", "/add/{upload}")
def store(visit: Visit) -> Response:
    folder, choices, memory = _folder(visit), _choices(visit), visit.memory
    mapping = _mapping(visit)

    def work() -> WriteResult:
        result = memory.ingest(*sorted(folder.glob("*/*")), map=mapping, **choices)
        shutil.rmtree(folder)
        # Its command names a file that is gone.
        notes = [note for note in result.notes if STATEMENT_HINT not in note]
        return replace(result, notes=notes)

    visit.site.jobs.start(folder, "Storing", work)
    return RedirectResponse(f"/add/{folder.name}/progress", 303)


@view("GET", "/add/{upload}/progress")
def progress(visit: Visit) -> Response:
    def unknown() -> WriteResult:
        raise UnknownId("no such import is under way; History shows what was stored")

    return visit.done(visit.site.jobs.result(_folder(visit), "", unknown), "/")


@view("GET", "/export")
def export(visit: Visit) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="memory.zip"'}
    return Response(zipped(visit.memory._workspace), 200, headers, "application/zip")
