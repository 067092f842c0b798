"""The PDF reader, which rebuilds paragraphs and tables from positioned glyphs."""
