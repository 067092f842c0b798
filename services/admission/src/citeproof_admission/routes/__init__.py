"""Admission's HTTP routes."""
