"""Kinds of column that several tables have."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy import Column, DateTime, Numeric, func

# As a column's `info`: it is left out of a tenant's export.
SECRET = {"secret": True}


def inserted_timestamp(name: str) -> Column[datetime]:
    """Return a timestamp column that the database sets on insert."""
    return Column(name, DateTime(timezone=True), nullable=False, server_default=func.now())


def nullable_timestamp(name: str) -> Column[datetime]:
    """Return a timestamp column that is null until something happens."""
    return Column(name, DateTime(timezone=True))


def money(name: str) -> Column[Decimal]:
    return Column(name, Numeric(18, 8), nullable=False, server_default="0")
