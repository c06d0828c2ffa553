"""A writer for each format of file. Each has `write(table, theme)`, and sees only the printed table."""
