"""The checks that `citeproof doctor` runs."""
