"""Measuring citeproof on a labelled set, through the API like any other command."""
