"""A continuous outcome that is measured at several visits."""
