"""An ordinal outcome followed over visits, compared by a Markov model."""
