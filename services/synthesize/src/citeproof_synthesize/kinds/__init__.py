"""One module for each run kind. Its `synthesize` writes sections and passes them to `manuscript.guard_sections`."""

from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.runs import Stage
from citeproof_runtime.stages.kinds import KindTable
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.kinds import brief, check, ground, industry, swot, xray

STAGES_BY_KIND: KindTable[Dependencies] = {
    BriefInput: {Stage.SYNTHESIZE: brief.synthesize},
    CheckInput: {Stage.SYNTHESIZE: check.synthesize},
    GroundInput: {Stage.SYNTHESIZE: ground.synthesize},
    IndustryInput: {Stage.SYNTHESIZE: industry.synthesize},
    SwotInput: {Stage.SYNTHESIZE: swot.synthesize},
    XrayInput: {Stage.SYNTHESIZE: xray.synthesize},
}
