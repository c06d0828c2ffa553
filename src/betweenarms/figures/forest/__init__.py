"""Forest plots. Start at `forest`. It and `margins` build a table with `estimates` and `arrangement`."""
