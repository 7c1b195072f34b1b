"""The schema. Every change here needs a migration; a test holds the two together."""

from datetime import UTC, datetime

import sqlalchemy as sa

SCHEMA_REVISION = "0001"


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so none is stored and it is put back on reading."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value and value.tzinfo else value

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def now() -> datetime:
    """Return the present, as the tables hold it."""
    return datetime.now(UTC)


# SQLite numbers rows by itself only for a key that is spelt INTEGER, which has 64 bits there.
Long = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Json = sa.JSON(none_as_null=True)

metadata = sa.MetaData()

# Models know users, items and reviews only by `number`. With `sqlite_autoincrement`, SQLite too
# never gives a deleted row's number to a new one.
users = sa.Table(
    "users",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.Text, nullable=False, unique=True),
    sqlite_autoincrement=True,
)

items = sa.Table(
    "items",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("item_id", sa.Text, nullable=False, unique=True),
    sa.Column("title", sa.Text),
    sa.Column("categories", Json),
    sa.Column("hidden", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("attributes", Json),
    sqlite_autoincrement=True,
)

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("number", Long, primary_key=True),
    sa.Column("review_id", sa.Text, nullable=False, unique=True),
    sa.Column("user_number", sa.ForeignKey("users.number"), index=True),  # null: anonymous
    sa.Column("item_number", sa.ForeignKey("items.number"), nullable=False, index=True),
    sa.Column("rating", sa.Double, nullable=False),
    sa.Column("title", sa.Text, nullable=False, server_default=""),
    sa.Column("text", sa.Text, nullable=False, server_default=""),
    sa.Column("created_at", Moment),
    sa.Column("aspect_ratings", Json),
    sa.Column("revision", sa.Integer, nullable=False, server_default="0"),  # an edit adds one
    sa.Column("position", Long, nullable=False, index=True),  # of the change that last wrote it
    sqlite_autoincrement=True,
)

changes = sa.Table(
    "changes",
    metadata,
    sa.Column("position", Long, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("user_number", sa.Integer),
    sa.Column("item_number", sa.Integer),
    sa.Column("created_at", Moment, nullable=False, default=now),
    sqlite_autoincrement=True,
)

site = sa.Table(
    "site",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", Json),
)

keys = sa.Table(
    "keys",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("scope", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("created_at", Moment, nullable=False, default=now),
    sa.Column("revoked_at", Moment),
    sqlite_autoincrement=True,
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", Long, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("payload", Json, nullable=False),
    sa.Column("result", Json),
    sa.Column("error", sa.Text),
    sa.Column("phase", sa.Text),
    sa.Column("progress", sa.Double, nullable=False, server_default="0"),
    sa.Column("losses", Json),
    sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
    sa.Column("worker", sa.Text),  # host:pid of the latest attempt
    sa.Column("leased_until", Moment),
    sa.Column("created_at", Moment, nullable=False, default=now),
    sa.Column("started_at", Moment),
    sa.Column("finished_at", Moment),
    sqlite_autoincrement=True,
)

models = sa.Table(
    "models",
    metadata,
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("job_id", Long, nullable=False),
    sa.Column("digest", sa.Text),  # of the bundle; null until its last chunk is stored
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("settings", Json, nullable=False),
    sa.Column("figures", Json, nullable=False),
    sa.Column("objection", sa.Text),  # why the gate kept it from activating by itself
    sa.Column("reviews", sa.BigInteger, nullable=False),
    sa.Column("trained_through", Long, nullable=False),  # the last change that training saw
    sa.Column("folded_through", Long, nullable=False),  # the last change folded in since
    sa.Column("created_at", Moment, nullable=False, default=now),
    sa.Column("activated_at", Moment),
    sqlite_autoincrement=True,
)

model_chunks = sa.Table(
    "model_chunks",
    metadata,
    sa.Column("version", sa.ForeignKey("models.version", ondelete="CASCADE"), primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

folded = sa.Table(
    "folded",
    metadata,
    sa.Column("version", sa.ForeignKey("models.version", ondelete="CASCADE"), primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),  # "user" or "item"
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("state", sa.LargeBinary),  # null: the model must forget them
    sa.Column("covers", Long, nullable=False),  # the last change that the state takes in
    sa.Column("position", Long, nullable=False),  # of the change that announced this state
    sa.Index("ix_folded_position", "version", "position"),
)

uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("options", Json, nullable=False),
    sa.Column("job_id", sa.ForeignKey("jobs.id", ondelete="CASCADE")),  # null while it arrives
    sa.Column("created_at", Moment, nullable=False, default=now),
    sqlite_autoincrement=True,
)

upload_chunks = sa.Table(
    "upload_chunks",
    metadata,
    sa.Column("upload_id", sa.ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)
