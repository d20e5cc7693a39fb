"""The tables as they are now. `migrations/` makes them, and a test holds the two together.

Times are Unix seconds. A `sealed` column is encrypted under its writer's own key, and a `tag` is a
keyed hash, by which a row is found without the text being stored.
"""

from typing import Any

import sqlalchemy as sa

VERSION = "1"
VERSION_TABLE = "paraph_version"

metadata = sa.MetaData()
_WITH_CONTEXT = sa.text("context_tag IS NOT NULL")


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _owner(nullable: bool = False, **options: Any) -> sa.Column[str]:
    return sa.Column("writer_id", sa.ForeignKey("paraph_writers.id"), nullable=nullable, **options)


settings = sa.Table(  # One row.
    "paraph_settings",
    metadata,
    _required("key_id", sa.Text),
    _required("wrapped_key", sa.LargeBinary),
    _required("policy", sa.Text),
)

writers = sa.Table(
    "paraph_writers",
    metadata,
    _required("id", sa.Text, primary_key=True),
    _required("tag", sa.Text, unique=True),
    _required("key_id", sa.Text),
    _required("wrapped_key", sa.LargeBinary),
    _required("sealed", sa.LargeBinary),  # The name, and the references of each template.
    _required("accepted", sa.BigInteger),
    _required("mismatches", sa.Integer),
    _required("locked_until", sa.Double),
)

references = sa.Table(
    "paraph_references",
    metadata,
    _required("id", sa.Text, primary_key=True),
    _owner(index=True),
    _required("sealed", sa.LargeBinary),
)

sketches = sa.Table(
    "paraph_sketches",
    metadata,
    _owner(primary_key=True),
    _required("page", sa.BigInteger, primary_key=True),
    _required("sealed", sa.LargeBinary),
)

summaries = sa.Table(
    "paraph_summaries",
    metadata,
    _owner(primary_key=True),
    _required("method", sa.Text, primary_key=True),  # Its version.
    _required("sealed", sa.LargeBinary),
)

distances = sa.Table(
    "paraph_distances",
    metadata,
    _owner(primary_key=True),
    _required("method", sa.Text, primary_key=True),  # Its version.
    _required("tag", sa.Text, primary_key=True),  # Of the references and the level of evidence.
    _required("sealed", sa.LargeBinary),
)

changes = sa.Table(
    "paraph_changes",
    metadata,
    _required("number", sa.BigInteger, primary_key=True, autoincrement=False),
    _required("writer_id", sa.Text),  # No foreign key: an erasure is a change.
)

probes = sa.Table(
    "paraph_probes",
    metadata,
    _required("id", sa.Text, primary_key=True),  # The decision's.
    _owner(index=True),
    _required("at", sa.Double, index=True),
    _required("sealed", sa.LargeBinary),
)

answers = sa.Table(
    "paraph_answers",
    metadata,
    _required("id", sa.Text, primary_key=True),  # A tag of the actor and the idempotency key.
    _owner(index=True, nullable=True),
    _required("at", sa.Double, index=True),
    _required("sealed", sa.LargeBinary),
    sa.Column("claimed_tag", sa.Text),  # As in the audit.
)

audit = sa.Table(
    "paraph_audit",
    metadata,
    _required("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    _required("id", sa.Text, unique=True),
    _required("at", sa.Double, index=True),
    _required("action", sa.Text),
    sa.Column("outcome", sa.Text),
    sa.Column("actor", sa.Text),
    sa.Column("writer_id", sa.Text, index=True),  # No foreign key: it outlives the writer.
    sa.Column("context_tag", sa.Text),
    sa.Column("sealed", sa.LargeBinary),
    sa.Column("claimed_tag", sa.Text),  # Of a name that nobody had, for a later erasure to find.
    sa.Index(
        "ix_paraph_audit_context_tag",
        "context_tag",
        sqlite_where=_WITH_CONTEXT,
        postgresql_where=_WITH_CONTEXT,
    ),
)

api_keys = sa.Table(
    "paraph_api_keys",
    metadata,
    _required("id", sa.Text, primary_key=True),
    _required("digest", sa.Text, unique=True),
    _required("label", sa.Text),
    _required("scopes", sa.Text),
    _required("created_at", sa.Double),
    sa.Column("revoked_at", sa.Double),
)
