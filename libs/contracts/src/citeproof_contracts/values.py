"""The base of every contract, and the field types that several share."""

import re
import unicodedata
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, PlainSerializer, model_validator

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Value(BaseModel):
    """A frozen value. Readers ignore unknown fields, so a newer writer never breaks an older reader."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class RequestModel(Value):
    """The base of request bodies. A null counts as an omitted field, since many languages serialize one that way."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value is not None}


class CaseInsensitiveEnum(StrEnum):
    """A string enum whose values are matched case-insensitively."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((word for word in cls if word.casefold() == str(value).strip().casefold()), None)


def without_controls(text: str) -> str:
    """Remove control and bidirectional-override characters, which could drive a terminal or reorder a line.

    Tabs and line ends stay.
    """
    return _CONTROLS.sub("", text)


def storable(text: str) -> str:
    """Replace the code points that PostgreSQL or UTF-8 cannot hold, one for one, so that offsets stay true."""
    return _UNSTORABLE.sub("\ufffd", text)


def _one_line(value: object) -> object:
    if not isinstance(value, str):
        return value
    return " ".join(unicodedata.normalize("NFC", without_controls(value)).split())


def _has_words(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("is empty")
    return text


ONE_LINE = BeforeValidator(_one_line)
HAS_WORDS = AfterValidator(_has_words)
STORABLE = BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)

Money = Annotated[Decimal, PlainSerializer(lambda usd: f"{usd.normalize():f}", return_type=str, when_used="json")]
