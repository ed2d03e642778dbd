"""The story bible, and tasks."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _canon(
        "bibleentry",
        _link("bibleentry", "project_id", "project", nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        _link("bibleentry", "merged_into_id", "bibleentry"),
    )
    op.create_index("ix_bibleentry_project_id", "bibleentry", ["project_id"])
    _canon(
        "fact",
        _link("fact", "entry_id", "bibleentry", nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        _link("fact", "prose_id", "prose"),
        sa.Column("quote", sa.String(), nullable=False),
        _link("fact", "ends_at_id", "prose"),
    )
    op.create_index("ix_fact_entry_id", "fact", ["entry_id"])
    _canon(
        "task",
        _link("task", "project_id", "project", nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("due", sa.Date(), nullable=True),
        sa.Column("done", sa.Boolean(), nullable=False),
        _link("task", "prose_id", "prose"),
    )
    op.create_index("ix_task_project_id", "task", ["project_id"])


def _canon(table: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("clock", sa.Integer(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
    )


def _link(table: str, column: str, target: str, *, nullable: bool = True) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.String(), key, nullable=nullable)
