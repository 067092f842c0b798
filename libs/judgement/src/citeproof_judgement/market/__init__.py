"""From findings to a market report: what bears on each question, its figures, and how they are stated."""
