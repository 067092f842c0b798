"""The synthesize service: writes a report's sentences and passes them through the guard."""
