"""The views that admission publishes."""

from sqlalchemy import BigInteger, Boolean, Date, DateTime, Integer, LargeBinary, Numeric, Text
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_contracts.services import HTTP_SERVICES, SERVICES
from citeproof_views.declaration import view

# The limits that other services enforce: those of the tenant's plan, with its own overrides.
tenant_limits = view(
    "admission.tenant_limits_v1",
    SERVICES,
    tenant_id=Text,
    monthly_usd=Numeric,
    requests_per_minute=Integer,
    storage_mb=BigInteger,
)

# The size of each upload that still has its bytes and, with no `upload_id`, of each store export.
stored_files = view("admission.stored_files_v1", ["admission", "gather"], tenant_id=Text, upload_id=Text, bytes=Integer)

# `content` and `password` are null once `read_at` is set.
uploads = view(
    "admission.uploads_v1",
    ["gather"],
    id=Text,
    tenant_id=Text,
    name=Text,
    identity=Text,
    collection=Text,
    url=Text,
    content=LargeBinary,
    password=Text,
    sha256=Text,
    created_at=DateTime(timezone=True),
    read_at=DateTime(timezone=True),
    replaces=Boolean,
    begun_at=DateTime(timezone=True),
)

# Who sent each upload. `collection` is null for a run's own source.
upload_owners = view("admission.upload_owners_v1", HTTP_SERVICES, id=Text, user_id=Text, collection=Text)

exports = view(
    "admission.exports_v1",
    ["admission", "gather"],
    tenant_id=Text,
    export_id=Text,
    kind=Text,
    rows=Integer,
    first_day=Date,
    last_day=Date,
    content=LargeBinary,
    received_at=DateTime(timezone=True),
    name=Text,
)

decisions = view(
    "admission.decisions_v1",
    ["admission", "synthesize", "publish"],
    tenant_id=Text,
    evidence_hash=Text,
    quadrant=Text,
    basis=JSONB,
    choice=Text,
    reason=Text,
    run_id=Text,
    user_id=Text,
    decided_at=DateTime(timezone=True),
)

proposals = view(
    "admission.proposals_v1",
    ["admission", "publish"],
    proposal_id=Text,
    tenant_id=Text,
    run_id=Text,
    item_ref=Text,
    evidence_hash=Text,
    action=Text,
    status=Text,
    requested_by=Text,
    created_at=DateTime(timezone=True),
    decided_by=Text,
    decided_at=DateTime(timezone=True),
    reason=Text,
    store=Text,
    finding=Text,
)

# The ids of the uploads, store exports and reports that schedules name. They are kept for as long as that is so.
scheduled_ids = view("admission.scheduled_ids_v1", ["admission", "gather"], tenant_id=Text, id=Text)
