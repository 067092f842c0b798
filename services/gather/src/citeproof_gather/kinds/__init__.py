"""The collect, plan, gather and extract stage functions, in one module per run kind."""
