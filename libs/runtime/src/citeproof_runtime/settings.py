"""The settings that every service reads from its environment."""

from pydantic import Field, FilePath, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from citeproof_contracts.values import CaseInsensitiveEnum


class LogLevel(CaseInsensitiveEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class EnvironmentSettings(BaseSettings):
    """The base class for settings. A field is read from the variable `CITEPROOF_<FIELD>`."""

    model_config = SettingsConfigDict(env_prefix="CITEPROOF_", env_ignore_empty=True, frozen=True)


class DatabaseSettings(EnvironmentSettings):
    database_url: SecretStr = Field(description="PostgreSQL, as `postgresql://user:password@host/database`.")
    database_connections: int = Field(default=10, ge=2, description="The most connections that a service opens.")
    database_switch_role: bool = Field(
        default=False,
        description="Each service switches from the URL's user to its own role. PgBouncer does not allow this.",
    )


class BrokerSettings(EnvironmentSettings):
    broker_url: SecretStr = Field(
        description="NATS with JetStream, as `nats://user:password@host:4222`, percent-encoded. Commas join servers."
    )
    broker_credentials_file: FilePath | None = Field(
        default=None, description="A NATS `.creds` file, in place of a user and password in the URL."
    )
    broker_ca_file: FilePath | None = Field(
        default=None, description="The certificates that sign NATS's own. Default: the system's."
    )
    broker_certificate_file: FilePath | None = Field(default=None, description="A client certificate for NATS.")
    broker_key_file: FilePath | None = Field(
        default=None, description="That certificate's private key, unless it is in the same file."
    )
    broker_replicas: int | None = Field(
        default=None,
        ge=1,
        le=5,
        description="Copies that JetStream keeps of each stream. Default: as many as it has, and one of a new stream.",
    )


class Settings(DatabaseSettings, BrokerSettings):
    host: str = Field(default="127.0.0.1", description="The address that a service listens on.")
    port: int = Field(default=8000, description="The port that a service listens on.")
    concurrency: int = Field(default=16, ge=1, description="Stages that a replica works on at once.")
    lease_seconds: float = Field(default=15, gt=0, description="How long a dead worker keeps a run from the others.")
    retry_seconds: float = Field(default=2, gt=0, description="The wait before a second attempt; it then doubles.")
    drain_seconds: float = Field(default=25, ge=0, description="How long work in hand may go on after SIGTERM.")
    log_level: LogLevel = Field(default=LogLevel.INFO, description="`debug`, `info`, `warning` or `error`.")


def describe_settings_error(error: ValidationError) -> str:
    """Return a message that names each invalid variable, but never its value."""
    return "\n".join(
        f"{_variable(str(fault['loc'][0]))}: {fault['msg']}" if fault["loc"] else fault["msg"]
        for fault in error.errors()
    )


def _variable(field: str) -> str:
    """Return a field's variable name. A provider's own variable, such as ANTHROPIC_BASE_URL, is the field's alias."""
    return field if field.isupper() else f"CITEPROOF_{field.upper()}"
