"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

LONG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "changes",
        sa.Column("position", LONG, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("user_number", sa.Integer),
        sa.Column("item_number", sa.Integer),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("position"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "items",
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("item_id", sa.Text, nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("categories", sa.JSON),
        sa.Column("hidden", sa.Boolean, server_default=sa.false(), nullable=False),
        sa.Column("attributes", sa.JSON),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("item_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "jobs",
        sa.Column("id", LONG, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("payload", sa.JSON, nullable=False),
        sa.Column("result", sa.JSON),
        sa.Column("error", sa.Text),
        sa.Column("phase", sa.Text),
        sa.Column("progress", sa.Double, server_default="0", nullable=False),
        sa.Column("losses", sa.JSON),
        sa.Column("attempts", sa.Integer, server_default="0", nullable=False),
        sa.Column("worker", sa.Text),
        sa.Column("leased_until", sa.DateTime),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("started_at", sa.DateTime),
        sa.Column("finished_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_status", "jobs", ["status"])
    op.create_table(
        "keys",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("revoked_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "models",
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("job_id", LONG, nullable=False),
        sa.Column("digest", sa.Text),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("figures", sa.JSON, nullable=False),
        sa.Column("objection", sa.Text),
        sa.Column("reviews", sa.BigInteger, nullable=False),
        sa.Column("trained_through", LONG, nullable=False),
        sa.Column("folded_through", LONG, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("activated_at", sa.DateTime),
        sa.PrimaryKeyConstraint("version"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "site",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("value", sa.JSON),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "users",
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("user_id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("user_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "folded",
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("state", sa.LargeBinary),
        sa.Column("covers", LONG, nullable=False),
        sa.Column("position", LONG, nullable=False),
        sa.ForeignKeyConstraint(["version"], ["models.version"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("version", "kind", "number"),
    )
    op.create_index("ix_folded_position", "folded", ["version", "position"])
    op.create_table(
        "model_chunks",
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("part", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(["version"], ["models.version"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("version", "part"),
    )
    op.create_table(
        "reviews",
        sa.Column("number", LONG, nullable=False),
        sa.Column("review_id", sa.Text, nullable=False),
        sa.Column("user_number", sa.Integer),
        sa.Column("item_number", sa.Integer, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("title", sa.Text, server_default="", nullable=False),
        sa.Column("text", sa.Text, server_default="", nullable=False),
        sa.Column("created_at", sa.DateTime),
        sa.Column("aspect_ratings", sa.JSON),
        sa.Column("revision", sa.Integer, server_default="0", nullable=False),
        sa.Column("position", LONG, nullable=False),
        sa.ForeignKeyConstraint(["item_number"], ["items.number"]),
        sa.ForeignKeyConstraint(["user_number"], ["users.number"]),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("review_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_reviews_item_number", "reviews", ["item_number"])
    op.create_index("ix_reviews_position", "reviews", ["position"])
    op.create_index("ix_reviews_user_number", "reviews", ["user_number"])
    op.create_table(
        "uploads",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("job_id", LONG),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "upload_chunks",
        sa.Column("upload_id", sa.Integer, nullable=False),
        sa.Column("part", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(["upload_id"], ["uploads.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("upload_id", "part"),
    )
