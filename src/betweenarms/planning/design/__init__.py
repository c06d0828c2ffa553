"""A trial that has yet to be run: its power, its precision and its simulated operating characteristics."""
