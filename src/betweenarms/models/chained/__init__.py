"""Multiple imputation by chained equations, with all the chains run together as arrays."""
