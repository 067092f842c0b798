"""One module for each run kind. Its `verify` turns findings into a ledger of claims."""

from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.runs import Stage
from citeproof_runtime.stages.kinds import KindTable
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.kinds import brief, check, ground, industry, swot, xray

STAGES_BY_KIND: KindTable[Dependencies] = {
    BriefInput: {Stage.VERIFY: brief.verify},
    CheckInput: {Stage.VERIFY: check.verify},
    GroundInput: {Stage.VERIFY: ground.verify},
    IndustryInput: {Stage.VERIFY: industry.verify},
    SwotInput: {Stage.VERIFY: swot.verify},
    XrayInput: {Stage.VERIFY: xray.verify},
}
