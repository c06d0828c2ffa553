"""Estimators, which turn outcomes and a design into estimates, and the wrappers that work on any of them."""
