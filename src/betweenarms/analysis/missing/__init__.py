"""Missing outcomes: their imputation by chained equations, and the tipping point."""
