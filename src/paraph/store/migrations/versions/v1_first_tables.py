"""Version 1: the first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _owner(nullable: bool = False, **options: Any) -> sa.Column[str]:
    owner = sa.ForeignKey("paraph_writers.id")
    return sa.Column("writer_id", sa.Text, owner, nullable=nullable, **options)


def upgrade() -> None:
    op.create_table(
        "paraph_settings",
        _required("key_id", sa.Text),
        _required("wrapped_key", sa.LargeBinary),
        _required("policy", sa.Text),
    )
    op.create_table(
        "paraph_writers",
        _required("id", sa.Text, primary_key=True),
        _required("tag", sa.Text, unique=True),
        _required("key_id", sa.Text),
        _required("wrapped_key", sa.LargeBinary),
        _required("sealed", sa.LargeBinary),
        _required("accepted", sa.BigInteger),
        _required("mismatches", sa.Integer),
        _required("locked_until", sa.Double),
    )
    op.create_table(
        "paraph_references",
        _required("id", sa.Text, primary_key=True),
        _owner(index=True),
        _required("sealed", sa.LargeBinary),
    )
    op.create_table(
        "paraph_sketches",
        _owner(primary_key=True),
        _required("page", sa.BigInteger, primary_key=True),
        _required("sealed", sa.LargeBinary),
    )
    op.create_table(
        "paraph_summaries",
        _owner(primary_key=True),
        _required("method", sa.Text, primary_key=True),
        _required("sealed", sa.LargeBinary),
    )
    op.create_table(
        "paraph_distances",
        _owner(primary_key=True),
        _required("method", sa.Text, primary_key=True),
        _required("tag", sa.Text, primary_key=True),
        _required("sealed", sa.LargeBinary),
    )
    op.create_table(
        "paraph_changes",
        _required("number", sa.BigInteger, primary_key=True, autoincrement=False),
        _required("writer_id", sa.Text),
    )
    op.create_table(
        "paraph_probes",
        _required("id", sa.Text, primary_key=True),
        _owner(index=True),
        _required("at", sa.Double, index=True),
        _required("sealed", sa.LargeBinary),
    )
    op.create_table(
        "paraph_answers",
        _required("id", sa.Text, primary_key=True),
        _owner(index=True, nullable=True),
        _required("at", sa.Double, index=True),
        _required("sealed", sa.LargeBinary),
        sa.Column("claimed_tag", sa.Text),
    )
    op.create_table(
        "paraph_audit",
        _required("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        _required("id", sa.Text, unique=True),
        _required("at", sa.Double, index=True),
        _required("action", sa.Text),
        sa.Column("outcome", sa.Text),
        sa.Column("actor", sa.Text),
        sa.Column("writer_id", sa.Text, index=True),
        sa.Column("context_tag", sa.Text),
        sa.Column("sealed", sa.LargeBinary),
        sa.Column("claimed_tag", sa.Text),
    )
    with_context = sa.text("context_tag IS NOT NULL")
    op.create_index(
        "ix_paraph_audit_context_tag",
        "paraph_audit",
        ["context_tag"],
        sqlite_where=with_context,
        postgresql_where=with_context,
    )
    op.create_table(
        "paraph_api_keys",
        _required("id", sa.Text, primary_key=True),
        _required("digest", sa.Text, unique=True),
        _required("label", sa.Text),
        _required("scopes", sa.Text),
        _required("created_at", sa.Double),
        sa.Column("revoked_at", sa.Double),
    )
