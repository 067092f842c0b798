"""The collect, plan, gather and extract stage functions, in one module per run kind."""

from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.runs import Stage
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.kinds import brief, check, ground, industry, swot, xray
from citeproof_runtime.stages.kinds import KindTable

STAGES_BY_KIND: KindTable[Dependencies] = {
    BriefInput: {Stage.PLAN: brief.plan, Stage.GATHER: brief.gather},
    CheckInput: {Stage.PLAN: check.plan, Stage.GATHER: check.gather},
    GroundInput: {Stage.GATHER: ground.gather},
    IndustryInput: {Stage.PLAN: industry.plan, Stage.GATHER: industry.gather, Stage.EXTRACT: industry.extract},
    SwotInput: {Stage.COLLECT: swot.collect},
    XrayInput: {
        Stage.COLLECT: xray.collect,
        Stage.PLAN: xray.plan,
        Stage.GATHER: xray.gather,
        Stage.EXTRACT: xray.extract,
    },
}
