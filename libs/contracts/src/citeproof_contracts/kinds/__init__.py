"""The kinds of run. Each is one module here, and one in each service that it needs."""

from pydantic import ValidationError

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_contracts.kinds.xray import XrayInput

KINDS: dict[str, type[Input]] = {
    shape.kind: shape for shape in (CheckInput, BriefInput, GroundInput, IndustryInput, XrayInput, SwotInput)
}


def kind_named(name: str) -> type[Input]:
    if shape := KINDS.get(name.strip().casefold()):
        return shape
    raise CiteproofError(Code.INVALID_INPUT, f"kind: must be one of {', '.join(KINDS)}")


def parse_input(kind: str, fields: object) -> Input:
    try:
        return kind_named(kind).model_validate(fields)
    except ValidationError as error:
        raise CiteproofError.invalid(error.errors(), within="input") from None
