"""The gather service: stores documents, searches them and the web, and picks findings for each question."""
