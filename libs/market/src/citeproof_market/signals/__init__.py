"""Computes signals (measured figures) from a store's exports. Too little data gives a note, never a zero."""
