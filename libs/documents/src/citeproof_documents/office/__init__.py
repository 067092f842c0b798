"""Word documents, slides and workbooks."""
