"""Files for a deployment, and the tools that generate and validate them."""
