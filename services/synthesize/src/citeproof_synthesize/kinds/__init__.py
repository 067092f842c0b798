"""One module for each run kind. Its `synthesize` writes sections and passes them to `manuscript.guard_sections`."""
