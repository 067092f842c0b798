"""Searches a whole database for some words."""

import psycopg

_COLUMNS = """
SELECT format('%I.%I', table_schema, table_name), quote_ident(column_name), data_type = 'bytea'
FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
WHERE table_type = 'BASE TABLE' AND table_schema NOT IN ('pg_catalog', 'information_schema')
    AND data_type IN ('text', 'jsonb', 'bytea', 'ARRAY')
"""


def tables_holding(database_url, words):
    """Return the name of each table that has these words in any column, as text or as bytes."""
    with psycopg.connect(database_url, autocommit=True) as connection:
        searches = [
            f"(SELECT '{table}' FROM {table} WHERE position(%({'bytes' if binary else 'text'})s IN "
            f"{column if binary else f'{column}::text'}) > 0 LIMIT 1)"
            for table, column, binary in connection.execute(_COLUMNS).fetchall()
        ]
        found = connection.execute(" UNION ".join(searches), {"text": words, "bytes": words.encode()})
        return {table for (table,) in found}
