"""A report as people read it. The web page and every export are made from this one model."""
