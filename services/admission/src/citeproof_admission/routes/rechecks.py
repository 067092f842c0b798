"""The route that asks a run's request again."""

from fastapi import APIRouter

from citeproof_admission.admission import Admission, AdmissionRequest
from citeproof_admission.rechecks import request_to_repeat
from citeproof_contracts.drafts import RecheckRequest
from citeproof_contracts.runs import Admitted
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import Caller


def routes(database: Database, admission: Admission) -> APIRouter:
    router = APIRouter(prefix="/v1/runs", tags=["runs"])

    @router.post("/{run_id}/recheck", status_code=202)
    async def recheck_run(run_id: str, caller: Caller, changes: RecheckRequest | None = None) -> Admitted:
        """Start a run that asks the same on today's sources. Its report says what has changed."""
        request = await request_to_repeat(database, caller.tenant_id, run_id, changes or RecheckRequest())
        return await admission.admit(AdmissionRequest(caller, request))

    return router
