"""The settings in `ratings.toml`, each overridable from the environment."""

from pydantic import BaseModel, ConfigDict, Field
from pydantic_settings import BaseSettings, SettingsConfigDict, TomlConfigSettingsSource

from .home import Home


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class FeedSettings(Section):
    base_urls: list[str] = Field(
        default=[
            "https://cdn.nba.com/static/json",
            "https://nba-prod-us-east-1-mediaops-stats.s3.amazonaws.com/NBA",
        ],
        min_length=1,
    )
    pause_seconds: float = Field(default=0.2, ge=0)
    timeout_seconds: float = Field(default=30, gt=0)
    attempts: int = Field(default=3, ge=1, le=10)
    retry_seconds: float = Field(default=1, ge=0)
    recheck_days: int = Field(default=3, ge=0)


class ModelSettings(Section):
    draws: int = Field(default=1000, ge=200, le=10_000)
    seed: int = Field(default=0, ge=0, lt=2**31)


class SiteSettings(Section):
    url: str | None = None


class BackupSettings(Section):
    keep: int = Field(default=7, ge=1)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(extra="forbid")

    feed: FeedSettings = FeedSettings()
    model: ModelSettings = ModelSettings()
    site: SiteSettings = SiteSettings()
    backup: BackupSettings = BackupSettings()


def read_settings(home: Home) -> Settings:
    return Settings(**TomlConfigSettingsSource(Settings, home.settings)())
