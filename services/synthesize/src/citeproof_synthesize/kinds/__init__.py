"""Each kind's `synthesize`, which words sections and hands them to `guarding.guarded`."""
