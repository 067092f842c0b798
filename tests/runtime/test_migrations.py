from alembic import command

from citeproof_runtime.migrations import configuration


def test_the_migrations_make_the_tables_that_the_code_declares(backend):
    # Raises, naming each difference, if another migration could be generated.
    command.check(configuration(backend.database_url))
    assert backend.value("SELECT count(*) FROM alembic_version") == 1
