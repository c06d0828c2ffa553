"""Time to an event: its columns, its models, its curves and its measures."""
