"""Several outcomes in order of importance, compared pair by pair."""
