"""The peers. Each script here runs in an environment of its own, and imports nothing of citeproof."""
