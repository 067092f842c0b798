"""Rules for market research: which findings answer each question, the figures they give, and the report's sentences."""
