"""Rules for a SWOT report: which items are admissible, how they pair into strategies, and which decisions apply."""
