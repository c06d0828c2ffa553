"""Every sentence and label that a reader sees, as data. `english/` holds them, a file for each topic."""
