"""A document as a Word file, with real headings, fields and tables that can be edited."""
