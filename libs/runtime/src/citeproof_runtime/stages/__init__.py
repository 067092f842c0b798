"""The stage runner. A service supplies a function from stored input to result; the rest is here."""
