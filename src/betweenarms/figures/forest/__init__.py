"""Forest plots. Start at `forest`. It and `margins` both build their table with `estimates`."""
