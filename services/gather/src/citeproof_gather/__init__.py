"""Documents, search, the fetcher and findings."""
