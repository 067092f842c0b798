"""SQL conditions shared by several queries."""

from sqlalchemy import ColumnElement, Integer, and_, exists, func, or_

from citeproof_gather.tables import documents, members

SECTION_COUNT = func.cardinality(documents.c.bounds, type_=Integer) // 2
IS_MEMBER = exists().where(members.c.document_id == documents.c.id)


def in_version(collection_id: object, version: object) -> ColumnElement[bool]:
    return and_(
        members.c.collection_id == collection_id,
        members.c.added_in <= version,
        or_(members.c.removed_in.is_(None), members.c.removed_in > version),
    )


def in_latest(collection_id: object) -> ColumnElement[bool]:
    return and_(members.c.collection_id == collection_id, members.c.removed_in.is_(None))
