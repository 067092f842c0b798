"""Parse a store's CSV exports as they arrive, so that no personal column is ever stored."""
