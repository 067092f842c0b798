"""Store signals and the rules of SWOT, X-Ray and industry reports, as pure functions."""
