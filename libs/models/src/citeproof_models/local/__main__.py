"""`python -m citeproof_models.local [ROLE...]` fills the model cache, so that no run waits for a download."""

import sys

from citeproof_models.local.catalog import Role
from citeproof_models.local.store import ModelUnavailableError, prepare

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(Role):
        sys.exit(f"{min(unknown)} is not one of {', '.join(Role)}")
    try:
        prepare(map(Role, sys.argv[1:] or Role))
    except ModelUnavailableError as error:
        sys.exit(error.message)
