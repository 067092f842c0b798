"""The one gateway to local and hosted models."""
