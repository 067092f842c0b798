"""Every table, one module for each owner. Only the owner writes to a table."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy import Column, DateTime, ForeignKey, MetaData, Numeric, Text, func

metadata = MetaData(naming_convention={"ix": "%(table_name)s_%(column_0_N_name)s_idx"})
# As a column's `info`: it is left out of a tenant's export.
SECRET = {"secret": True}


def tenant_id(*, primary_key: bool = False) -> Column[str]:
    """Return a tenant column that cascades, so that erasing a tenant is one delete and misses no table."""
    tenant = ForeignKey("tenants.id", ondelete="CASCADE")
    return Column("tenant_id", Text, tenant, nullable=False, primary_key=primary_key)


def inserted_timestamp(name: str) -> Column[datetime]:
    """Return a timestamp column that the database sets on insert."""
    return Column(name, DateTime(timezone=True), nullable=False, server_default=func.now())


def nullable_timestamp(name: str) -> Column[datetime]:
    """Return a timestamp column that is null until something happens."""
    return Column(name, DateTime(timezone=True))


def money(name: str) -> Column[Decimal]:
    return Column(name, Numeric(18, 8), nullable=False, server_default="0")
