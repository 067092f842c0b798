"""The names of the five services."""

SERVICES = ("admission", "gather", "verify", "synthesize", "publish")
STAGE_SERVICES = ("gather", "verify", "synthesize", "publish")
HTTP_SERVICES = ("admission", "gather", "publish")
MODEL_SERVICES = ("gather", "verify", "synthesize")
