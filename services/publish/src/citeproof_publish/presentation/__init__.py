"""The view model of a report, from which the web page and every export are rendered."""
