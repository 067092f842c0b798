"""PDF: from placed glyphs back to paragraphs and tables."""
