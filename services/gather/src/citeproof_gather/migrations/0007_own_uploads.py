"""Record which documents were read from a run's own upload."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("readings", sa.Column("document_ids", sa.ARRAY(sa.Text())), schema="gather")
    # The reading of a collection's upload lasts a day, so the others are runs' own.
    op.execute("""
        UPDATE gather.readings
        SET document_ids = ARRAY(SELECT (regexp_matches(added, '"document_id":"([0-9a-f]+)"', 'g'))[1])
        WHERE expires_at > now() + interval '1 day'
    """)
    op.create_index("readings_documents_idx", "readings", ["document_ids"], schema="gather", postgresql_using="gin")
    op.execute("""
        CREATE VIEW gather.readings_v1 AS
        SELECT upload_id, document_ids FROM gather.readings
    """)
