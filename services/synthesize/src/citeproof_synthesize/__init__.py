"""Writers, then the guard."""
