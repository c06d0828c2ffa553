"""The mixed model for repeated measures: a mean at each visit, and a covariance between the visits."""
