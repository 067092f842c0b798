"""Versioned events, claims, evidence and reports."""
