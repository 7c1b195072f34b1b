"""Settings, read from `JMARS_*` environment variables. docs/settings.md describes each."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.errors import InvalidError


class Settings(BaseSettings):
    """With nothing set, everything lives in `data_dir` and no server is needed."""

    model_config = SettingsConfigDict(env_prefix="JMARS_", env_ignore_empty=True, frozen=True)

    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = user_data_path("jmars")
    database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False, pattern="^rediss?://")
    redis_prefix: str = "jmars:"
    admin_key: str | None = Field(default=None, repr=False)

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"

    cors_origins: str = ""  # separated by commas
    trusted_proxies: str = "127.0.0.1,::1"  # whose X-Forwarded-For names the client
    public_rate: NonNegativeFloat = 50  # requests a second for each address; 0 for no limit
    access_log: bool = False  # log every request, not only the refused and the slow

    max_import_bytes: PositiveInt = 2 * 1024**3

    job_lease_seconds: Annotated[float, Field(ge=1, le=3600)] = 30
    retrain_every_hours: NonNegativeFloat = 24
    retrain_after_reviews: NonNegativeInt = 10_000
    keep_models: PositiveInt = 5

    @property
    def embedded(self) -> bool:
        """Whether the store is the SQLite file in `data_dir`."""
        return self.database_url is None


def load_settings() -> Settings:
    """Read the environment."""
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidError(f"JMARS_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
