"""Rules for an X-Ray report: a competitor's shop signals, search ranks and ratings."""
