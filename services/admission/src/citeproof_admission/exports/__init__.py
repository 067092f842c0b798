"""A store's exports, read as they arrive so that no personal column is ever stored."""
