"""Events that can recur, each with its time."""
