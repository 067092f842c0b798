"""Finds the sections that bear on a query: by keyword at once, and by meaning too once they are embedded."""
