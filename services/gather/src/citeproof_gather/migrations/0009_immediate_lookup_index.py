"""Put lookup keys straight into their index. Each lookup would otherwise read the whole list of pending ones."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("ALTER INDEX gather.documents_lookup_idx SET (fastupdate = off)")
    op.execute("SELECT gin_clean_pending_list('gather.documents_lookup_idx')")
