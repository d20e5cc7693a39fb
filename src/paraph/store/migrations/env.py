"""What Alembic runs to apply the scripts in `versions/`."""

from alembic import context

from paraph.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
