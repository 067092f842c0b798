"""Local and hosted models: the gateway, the judge, and the metering of paid calls."""
