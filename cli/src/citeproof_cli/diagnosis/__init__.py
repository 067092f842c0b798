"""What `citeproof doctor` looks at."""
