"""Finds the sections relevant to a query: by keyword at once, and also by vector once they are embedded."""
