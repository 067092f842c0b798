"""The rules of an X-Ray: what is measured of a shop, its search ranks, and its ratings."""
