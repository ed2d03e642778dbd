"""The story bible, tasks, findings, comments, replacements, and what describes a scene."""

import json
import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _describe_scenes()
    _add_the_bible_and_tasks()
    _add_findings()
    _move_findings_out_of_reports()
    _add_comments_and_replacements()
    op.add_column("job", sa.Column("headway", sa.Float(), nullable=False, server_default="0"))


def _add_findings() -> None:
    op.create_table(
        "finding",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("project_id", sa.String(), nullable=False),
        sa.Column("job_id", sa.String(), nullable=False),
        sa.Column("subject_id", sa.String(), nullable=True),
        sa.Column("prose_id", sa.String(), nullable=True),
        sa.Column("quote", sa.String(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=True),
        sa.Column("against_kind", sa.String(32), nullable=True),
        sa.Column("against_id", sa.String(), nullable=True),
        sa.Column("against_quote", sa.String(), nullable=False),
        sa.Column("against_start", sa.Integer(), nullable=True),
        sa.Column("question", sa.String(), nullable=False),
        sa.Column("odds", sa.Float(), nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name="fk_finding_project_id"),
        sa.ForeignKeyConstraint(["job_id"], ["job.id"], name="fk_finding_job_id"),
        sa.ForeignKeyConstraint(["prose_id"], ["prose.id"], name="fk_finding_prose_id"),
        sa.PrimaryKeyConstraint("id", name="pk_finding"),
    )
    op.create_index("ix_finding_project_id", "finding", ["project_id"])
    op.create_index("ix_finding_prose_id", "finding", ["prose_id"])
    op.create_table(
        "intentreport",
        sa.Column("intent_id", sa.String(), nullable=False),
        sa.Column("wording", sa.String(), nullable=False),
        sa.Column("is_promise", sa.Boolean(), nullable=False),
        sa.Column("prose_id", sa.String(), nullable=True),
        sa.Column("quote", sa.String(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["intent_id"], ["intent.id"], name="fk_intentreport_intent_id"),
        sa.ForeignKeyConstraint(["prose_id"], ["prose.id"], name="fk_intentreport_prose_id"),
        sa.PrimaryKeyConstraint("intent_id", name="pk_intentreport"),
    )
    op.create_table(
        "continuityreport",
        sa.Column("prose_id", sa.String(), nullable=False),
        sa.Column("job_id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("unchecked", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["prose_id"], ["prose.id"], name="fk_continuityreport_prose_id"),
        sa.ForeignKeyConstraint(["job_id"], ["job.id"], name="fk_continuityreport_job_id"),
        sa.PrimaryKeyConstraint("prose_id", name="pk_continuityreport"),
    )


def _move_findings_out_of_reports() -> None:
    sql = op.get_bind()
    reports = sql.exec_driver_sql(
        """SELECT job.created, prose.project_id, job_id, prose_id, intents, findings, text
           FROM report JOIN prose ON prose.id = prose_id JOIN job ON job.id = job_id
           WHERE findings != '[]'"""
    )
    for *place, intents, findings, text in reports.all():
        for found in json.loads(findings):
            quote, start, intent_id = found["quote"], found["start"], found["intent_id"]
            start = start if text.startswith(quote, start) else text.find(quote)
            if start >= 0 and (wording := json.loads(intents).get(intent_id)):
                sql.exec_driver_sql(
                    """INSERT INTO finding (id, created, project_id, job_id, prose_id, quote, start,
                       against_id, against_quote, kind, against_kind, question, odds, settled)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'check', 'intent', '', 0, 0)""",
                    (secrets.token_hex(8), *place, quote, start, intent_id, wording),
                )
    op.execute("ALTER TABLE report DROP COLUMN findings")


def _add_comments_and_replacements() -> None:
    _canon(
        "comment",
        _link("comment", "project_id", "project", nullable=False),
        _link("comment", "prose_id", "prose", nullable=False),
        sa.Column("quote", sa.String(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=True),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
    )
    op.create_index("ix_comment_project_id", "comment", ["project_id"])
    op.create_index("ix_comment_prose_id", "comment", ["prose_id"])
    op.create_table(
        "replacement",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("project_id", sa.String(), nullable=False),
        sa.Column("find", sa.String(), nullable=False),
        sa.Column("replace", sa.String(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("scenes", sa.JSON(), nullable=False),
        sa.Column("left", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name="fk_replacement_project_id"),
        sa.PrimaryKeyConstraint("id", name="pk_replacement"),
    )
    op.create_index("ix_replacement_project_id", "replacement", ["project_id"])


def _describe_scenes() -> None:
    op.add_column("prose", sa.Column("synopsis", sa.String(), nullable=False, server_default=""))
    op.add_column("prose", sa.Column("status", sa.String(), nullable=False, server_default=""))
    op.add_column("prose", sa.Column("left_out", sa.Boolean(), nullable=False, server_default="0"))
    # The text has to stay the last column, and SQLite adds a column only at the end.
    op.execute("ALTER TABLE prose RENAME COLUMN text TO former_text")
    op.add_column("prose", sa.Column("text", sa.String(), nullable=False, server_default=""))
    op.execute("UPDATE prose SET text = former_text, former_text = ''")
    op.execute("ALTER TABLE prose DROP COLUMN former_text")
    op.execute(
        """UPDATE revision SET state =
           json_set(state, '$.synopsis', '', '$.status', '', '$.left_out', json('false'))
           WHERE "table" = 'Prose' AND json_type(state, '$.splice') IS NULL"""
    )


def _add_the_bible_and_tasks() -> None:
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
