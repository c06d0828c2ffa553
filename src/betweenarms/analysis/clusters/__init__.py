"""Trials whose rows are not independent: clusters, and the periods of a crossover."""
