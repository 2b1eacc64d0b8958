"""Checking proposed types."""

from collections.abc import Iterable

from msgspec.structs import replace

from uac_git.drafting.draft import Draft
from uac_git.model import names
from uac_git.model.reply import DeclareType, ExtendType, NewField
from uac_git.model.schema import Field, RecordType
from uac_git.model.text import one_line
from uac_git.replay.schema import objections

_DOC_LENGTH = 300


def known_type(draft: Draft, collection: str) -> RecordType:
    if kind := draft.type_of(names.collection_name(collection)):
        return kind
    known = ", ".join(sorted(draft.types.keys() | draft.pack.types.keys()))
    raise ValueError(
        f"there is no collection {collection!r}: declare it, or use one of {known}"
    )


def declare_type(draft: Draft, edit: DeclareType) -> None:
    collection = names.collection_name(edit.collection)
    if draft.type_of(collection):
        extend_type(draft, ExtendType(collection, edit.fields))
        return
    kind = RecordType(
        domain=names.domain_name(edit.domain),
        collection=collection,
        name=names.class_name(edit.name or names.record_class_name(collection)),
        fields=_fields(edit.fields),
        doc=one_line(edit.doc, _DOC_LENGTH),
    )
    draft.declare(kind)


def extend_type(draft: Draft, edit: ExtendType) -> None:
    known = known_type(draft, edit.collection)
    addition = replace(known, fields=_fields(edit.fields))
    if reasons := objections(addition):
        raise ValueError("; ".join(reasons))
    types = {field.name: field.type for field in known.fields}
    for field in addition.fields:
        was = types.get(field.name, field.type)
        widens = (was, field.type) == ("int", "decimal") and not known.standard
        if was != field.type and not widens:
            raise ValueError(
                f"{known.collection}.{field.name} is {was}, and can't become "
                f"{field.type}; add a field with another name"
            )
    draft.declare(addition)


def _fields(fields: Iterable[NewField]) -> tuple[Field, ...]:
    return tuple(
        Field(
            name=names.field_name(field.name),
            type=field.type,
            required=field.required,
            choices=tuple(field.choices),
            doc=one_line(field.doc, _DOC_LENGTH),
        )
        for field in fields
    )
