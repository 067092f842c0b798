"""The views that publish publishes."""

from sqlalchemy import DateTime, Text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from citeproof_contracts.services import HTTP_SERVICES
from citeproof_views.declaration import view

# `report` is a `Report` as JSON. `collection_ids` include those of the earlier runs that it drew on.
reports = view(
    "publish.reports_v1",
    HTTP_SERVICES,
    run_id=Text,
    tenant_id=Text,
    kind=Text,
    title=Text,
    created_at=DateTime(timezone=True),
    report=Text,
    input=JSONB,
    collection_ids=ARRAY(Text),
    document_ids=ARRAY(Text),
)

# The browser sessions that are signed in now, by the hash of their token.
sessions = view("publish.sessions_v1", HTTP_SERVICES, sha256=Text, key_id=Text)
