"""A trial that is under way: the posterior at each interim look, and the thresholds that it passed."""
