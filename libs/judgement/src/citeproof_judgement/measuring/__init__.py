"""From a store's rows to signals. Too little data gives a note, never a zero."""
