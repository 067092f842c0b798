"""Versioned events, claims, evidence and reports."""

VERSION = "0.1.0"
