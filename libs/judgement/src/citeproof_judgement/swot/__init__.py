"""The rules of a SWOT: which items stand, what joins them, and which decisions they inherit."""
