"""Each kind's planning, collecting, gathering and extracting."""
