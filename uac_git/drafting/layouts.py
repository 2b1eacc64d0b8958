"""How tables with the same columns were fitted before.

Each time is a message with no fact, so it syncs, and goes when its import is undone.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from uac_git.drafting.arrivals import admit_anew
from uac_git.drafting.draft import Draft
from uac_git.drafting.rows import row_text, row_values
from uac_git.drafting.table import Table
from uac_git.drafting.table_rows import SOURCE
from uac_git.model.ids import make_id
from uac_git.model.lines import Message
from uac_git.render.snapshot import Snapshot

# The key of the sign that a statement itself showed its spending to have.
_SHOWN = "shown"


@dataclass(frozen=True)
class Layout:
    collection: str
    thread: str
    # What the owner last gave with --map.
    mapping: dict[str, str]
    signs: set[str]
    # Each mapping that it has had, starting with none.
    history: list[dict[str, str]]


def layout_of(head: Snapshot, collection: str, table: Table) -> Layout:
    # Columns that a reader derives, or that have no name, come and go with the cells.
    names = sorted(column.name for column in table.columns if column.title)
    thread = make_id("c", SOURCE, collection, names or len(table.columns))
    mapping, signs = {}, set()
    history: list[dict[str, str]] = [{}]
    for message in head.state.messages.values():
        if message.conversation == thread:
            mapping = {k: str(v) for k, v in row_values(message.text).items()}
            signs.add(mapping.pop(_SHOWN, ""))
            history += [mapping] * (mapping not in history)
    return Layout(collection, thread, mapping, signs - {""}, history)


def remember_layout(
    draft: Draft,
    head: Snapshot,
    layout: Layout,
    mapping: Mapping[str, str],
    shown: str | None,
) -> None:
    if mapping != layout.mapping or (shown and shown not in layout.signs):
        values = {**mapping, _SHOWN: shown} if shown else mapping
        text = row_text(f"columns for {layout.collection}", values)
        said = Message("", SOURCE, layout.thread, 0, None, "user", text, layout.thread)
        draft.lines.append(message := admit_anew(head, said))
        draft.mark_read([message.id])
