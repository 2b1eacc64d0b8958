"""Storing one row of an application's own data."""

from collections.abc import Mapping

from uac_git.intake.rows import row_lines
from uac_git.model.errors import InputError
from uac_git.model.results import WriteResult
from uac_git.model.text import one_line
from uac_git.model.times import now, stamp
from uac_git.operations.workspace import Workspace
from uac_git.operations.writing import writing


def put(
    workspace: Workspace, collection: str, row: Mapping[str, object], key: str | None
) -> WriteResult:
    if not collection.strip():
        raise InputError("put needs the name of a collection")
    if (
        not isinstance(row, Mapping)
        or not row
        or not all(isinstance(k, str) for k in row)
    ):
        raise InputError('put needs a row such as {"substance": "latex"}')
    with writing(workspace) as write, write.locked() as head:
        said = stamp(now(head.settings), head.settings)
        try:
            lines = row_lines(head, collection, row, key, said)
        except ValueError as error:
            raise InputError(
                one_line(f"can't put this in {collection}: {error}")
            ) from None
        if lines:
            write.commit(head, lines, "put: 1 record", ["Source: an application"])
    return write.result
